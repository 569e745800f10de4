import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Sandbox } from "../sandbox.ts";
import { OPERATOR } from "./model.ts";
import type { StandIn } from "./stand-in.ts";

/** The environment in which `gh` acts as `login`. To the stand-in, a token is the login itself. */
export function actingAs(login: string): NodeJS.ProcessEnv {
  return { GH_TOKEN: login };
}

/**
 * Serves the stand-in on a socket, and makes every `gh` in the sandbox connect to that and nothing
 * else. Returns the function that stops it.
 */
export async function serve(github: StandIn, box: Sandbox): Promise<() => void> {
  const folder = join(box.root, "gh");
  const socket = join(folder, "gh.sock");
  box.write({ "config.yml": `version: "1"\nhttp_unix_socket: ${socket}\n` }, folder);
  Object.assign(box.env, actingAs(OPERATOR), {
    GH_CONFIG_DIR: folder,
    GH_HOST: "github.localhost",
    GH_NO_UPDATE_NOTIFIER: "1",
    GH_TELEMETRY: "false",
  });
  const server = createServer(async (request, response) => {
    // A client that is killed while it sends has asked for nothing.
    const sent = await text(request).catch(() => undefined);
    if (sent === undefined) return;
    const { method = "GET", url: path = "/" } = request;
    const login = request.headers.authorization?.split(" ")[1];
    if (!login) {
      response
        .writeHead(401, { "content-type": "application/json" })
        .end('{"message":"Requires authentication"}');
      return;
    }
    const send = github.transport(login);
    const { status, headers, body } = await send({ method, path, body: sent ? JSON.parse(sent) : undefined });
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(socket), "listening");
  return () => server.close().closeAllConnections();
}
