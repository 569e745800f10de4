import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { NetConnectOpts } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { serveOnLoopback } from "../loopback.ts";
import type { Sandbox } from "../sandbox.ts";

export interface Network {
  /** Where a program in this network finds the server. */
  origin: string;
  /** Goes before a command, to run it in this network. */
  enter: string[];
}

const HOST = "127.0.0.1";
const PORT = 7400;

// A socket file can be reached from any network namespace.
function relayScript(from: NetConnectOpts, to: NetConnectOpts): string {
  return `
    const net = require("node:net");
    const { pipeline } = require("node:stream");
    net.createServer((client) => pipeline(client, net.connect(${JSON.stringify(to)}), client, () => {}))
      .listen(${JSON.stringify(from)}, () => console.log("relaying"));`;
}

/** Serves in a network that has only loopback, or on this machine's loopback if no namespace is allowed. */
export async function serveInIsolation(box: Sandbox, handle: RequestListener): Promise<Network> {
  const socket = join(box.root, "model.sock");
  const script = 'exec unshare --map-root-user --net sh -c \'ip link set lo up && exec node -e "$0"\' "$@"';
  const relay = box.start("sh", [
    "-c",
    script,
    "sh",
    relayScript({ host: HOST, port: PORT }, { path: socket }),
  ]);
  const isAllowed = await relay.printed(/^relaying$/m).catch(() => false);
  if (!isAllowed) return { origin: await serveOnLoopback(handle), enter: [] };
  const server = createServer(handle);
  await once(server.listen(socket), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return {
    origin: `http://${HOST}:${PORT}`,
    enter: ["nsenter", `--target=${relay.pid}`, "--user", "--net", "--preserve-credentials"],
  };
}

/** Makes a server that the test started on loopback reachable in the network, at the same port. */
export async function shareWith(
  { enter: [program, ...args] }: Network,
  box: Sandbox,
  port: number,
): Promise<void> {
  if (program === undefined) return;
  const [tcp, socket] = [{ host: HOST, port }, { path: join(box.root, `${port}.sock`) }];
  await box.start("node", ["-e", relayScript(socket, tcp)]).printed(/^relaying$/m);
  await box.start(program, [...args, "node", "-e", relayScript(tcp, socket)]).printed(/^relaying$/m);
}
