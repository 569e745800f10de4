import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { LiveSitting } from "@watchbill/questions/view/live-sitting";
import { codeOf, messageOf, WatchbillError } from "@watchbill/shared/errors";
import { type Access, guarded } from "./guard.ts";
import { docketRoutes } from "./routes.ts";

const LOOPBACK = "127.0.0.1";

/** Serves the page until the process ends. Returns its address on this machine, without the token. */
export async function serveDocket(
  live: LiveSitting,
  port: number,
  access: Omit<Access, "localUrls">,
): Promise<URL> {
  const server = createServer().listen(port, LOOPBACK);
  await once(server, "listening").catch((cause: unknown) => {
    const hint = "Choose another --port, or leave it out to get a free one.";
    throw new WatchbillError(
      codeOf(cause) ?? "failed",
      `cannot listen on port ${port}: ${messageOf(cause)}`,
      {
        hint,
      },
    );
  });
  const bound = (server.address() as AddressInfo).port;
  const local = new URL(`http://${LOOPBACK}:${bound}`);
  const localUrls = [local, new URL(`http://localhost:${bound}`)];
  const app = guarded(docketRoutes(live), { ...access, localUrls });
  server.on("request", getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  return local;
}
