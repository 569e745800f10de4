// Whoever can post to the docket can answer any question, so every request passes these checks first.
import { Hono } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { secureHeaders } from "hono/secure-headers";
import { isToken } from "./token.ts";

export interface Access {
  token: string;
  /** The addresses on this machine under which the page may be opened. */
  localUrls: readonly URL[];
  /** Ends with a slash. */
  publicUrl?: URL;
}

/** The link for a push. It holds no token, and leads to the page only in a browser that has been there. */
export const LINK_PATH = "open";

const COOKIE = { name: "docket", maxAge: 400 * 24 * 60 * 60 };
const [NONE, SELF] = [["'none'"], ["'self'"]];

// Among its defaults is `Referrer-Policy: no-referrer`, which keeps the token from the target of a link.
const headers = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
  },
  // That is for the owner of the tunnel's domain to decide.
  strictTransportSecurity: false,
});

/** Serves `routes` under the token, and nothing without it. */
export function guarded(routes: Hono, { token, localUrls, publicUrl }: Access): Hono {
  const addresses = publicUrl ? [...localUrls, publicUrl] : localUrls;
  const app = new Hono({
    // A tunnel may or may not strip a path of its own, so the token's place is not fixed.
    getPath(request): string {
      const segments = new URL(request.url).pathname.split("/");
      const at = segments.findIndex((segment) => isToken(segment, token));
      if (at >= 0) return ["/page", ...segments.slice(at + 1)].join("/");
      return segments.at(-1) === LINK_PATH ? "/link" : "/refused";
    },
  });

  app.use(headers, async (c, next) => {
    c.header("Cache-Control", "no-store");
    // The page tells our replies from a proxy's by this.
    c.header("Docket", "1");
    const { host, origin } = c.req.header();
    // Another site can point its own name at 127.0.0.1, but it cannot change the name that it sends.
    if (!addresses.some((address) => address.host === host?.toLowerCase())) {
      return c.text("The docket is not served under this host name. A tunnel needs --public-url.", 403);
    }
    const needsOrigin = origin !== undefined || c.req.method === "POST";
    if (needsOrigin && !addresses.some((address) => address.origin === origin)) {
      return c.text("The docket takes requests only from its own page.", 403);
    }
    return next();
  });

  // The page's own links are relative, so they need the final slash.
  app.get("/page", (c) => c.redirect(`${token}/`, 308));
  app.get("/page/", (c, next) => {
    if (publicUrl === undefined) return next();
    const scope = { path: publicUrl.pathname + LINK_PATH, secure: publicUrl.protocol === "https:" };
    setCookie(c, COOKIE.name, token, { ...scope, maxAge: COOKIE.maxAge, httpOnly: true, sameSite: "Lax" });
    return next();
  });
  app.get("/link", (c) =>
    isToken(getCookie(c, COOKIE.name) ?? "", token)
      ? c.redirect(`${token}/`)
      : c.text("Open the link that the docket printed once in this browser. Then this one works too.", 403),
  );
  app.route("/page/", routes);
  app.notFound((c) => c.text("This link is not current. Open the one that the docket printed.", 404));
  return app;
}
