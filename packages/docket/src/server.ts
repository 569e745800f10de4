import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Desk } from "@watchbill/questions/view/desk";
import { codeOf, messageOf, WatchbillError } from "@watchbill/shared/errors";
import { type Access, admit, HttpError, SECURITY_HEADERS } from "./guard.ts";
import { nextSnapshot } from "./live.ts";
import { readReply } from "./reply.ts";
import { type Content, readAssets } from "./store.ts";

const LOOPBACK = "127.0.0.1";

export interface Listening {
  port: number;
  token: string;
  publicUrl?: URL;
}

/** Serves the page until the process ends. Returns its address on this machine, without the token. */
export async function serveDocket(desk: Desk, { port, token, publicUrl }: Listening): Promise<URL> {
  const assets = readAssets();
  const server = createServer().listen(port, LOOPBACK);
  await once(server, "listening").catch((cause: unknown) => {
    throw new WatchbillError(
      codeOf(cause) ?? "failed",
      `cannot listen on port ${port}: ${messageOf(cause)}`,
      {
        hint: "Choose another --port, or leave it out to get a free one.",
      },
    );
  });
  const bound = (server.address() as AddressInfo).port;
  const local = new URL(`http://${LOOPBACK}:${bound}`);
  const addresses = [local, new URL(`http://localhost:${bound}`), ...(publicUrl ? [publicUrl] : [])];
  const site = { desk, assets, access: { token, addresses } };

  server.on("request", async (request, response) => {
    const { type, body } = await route(site, request, response).catch((error: unknown) => {
      response.statusCode = error instanceof HttpError ? error.status : 500;
      return { type: "text/plain", body: messageOf(error) };
    });
    response.writeHead(response.statusCode, {
      ...SECURITY_HEADERS,
      "Content-Type": `${type}; charset=utf-8`,
    });
    response.end(body);
  });
  return local;
}

interface Site {
  desk: Desk;
  assets: ReadonlyMap<string, Content>;
  access: Access;
}

async function route(site: Site, request: IncomingMessage, response: ServerResponse): Promise<Content> {
  const path = admit(request, site.access);
  if (path === "") {
    // The page's own links are relative, so they need the final slash.
    response.setHeader("Location", `${site.access.token}/`);
    throw new HttpError(308, "The address ends with a slash.");
  }
  const method = path === "/answer" ? "POST" : "GET";
  if (request.method !== method) {
    response.setHeader("Allow", method);
    throw new HttpError(405, `Use ${method}.`);
  }
  if (path === "/answer") return json(await site.desk.send(await readReply(request)));
  if (path === "/sitting") {
    const left = new AbortController();
    response.on("close", () => left.abort());
    const after = new URLSearchParams(request.url?.split("?")[1]).get("after") ?? "";
    return json(await nextSnapshot(site.desk, after, left.signal));
  }
  const asset = site.assets.get(path);
  if (asset === undefined) throw new HttpError(404, "The docket has no such page.");
  return asset;
}

function json(value: unknown): Content {
  return { type: "application/json", body: JSON.stringify(value) };
}
