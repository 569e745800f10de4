import { once } from "node:events";
import { connect, createServer } from "node:net";
import { sandbox } from "@watchbill/testkit";
import { onTestFinished } from "vitest";

export const SSH = "git@github.com:Acme/shop.git";
export const HTTPS = "https://token@github.com/acme/shop";
export const QUEUE = "db:github.com/acme/shop";

/** A machine with its own home, fleet root and clone. `within` is a command that its programs run under. */
export function host(url, remote = SSH, within = []) {
  const box = sandbox();
  box.git(["init", "--quiet"]);
  if (remote) box.git(["remote", "add", "origin", remote]);
  box.env.WATCHBILL_DATABASE_URL = url;
  const argv = (command, args) => {
    const [program, ...rest] = [...within, ...command.split(" "), ...args];
    return [program, rest];
  };
  return {
    box,
    run: (command, args = [], options = {}) => box.run(...argv(command, args), options),
    start: (command, args = [], options = {}) => box.start(...argv(command, args), options),
  };
}

export const inFiles = { env: { WATCHBILL_DATABASE_URL: undefined } };
export const inSession = (id) => ({ env: { CLAUDE_CODE_SESSION_ID: id, CLAUDE_PID: `${process.pid}` } });

/** Stands between clients and the test's server, to count what passes and to lose some of it. */
export async function relay({ server }) {
  const sockets = new Set();
  const link = {
    address: "",
    /** How often a client has spoken again after hearing from the server. */
    roundTrips: 0,
    mostAtOnce: 0,
    isSilent: false,
    dropsNotifications: false,
    /** The next commit reaches the server, and its reply does not come back. */
    losesCommitReply: false,
    afterLoss: () => {},
  };
  const listener = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: "127.0.0.1", port: server.port, noDelay: true });
    link.mostAtOnce = Math.max(link.mostAtOnce, sockets.add(client).size);
    let hasHeard = true;
    client.on("data", (data) => {
      if (hasHeard) link.roundTrips++;
      hasHeard = false;
      // A client that says goodbye is no longer connected, whenever its socket closes.
      if (data.at(-5) === "X".charCodeAt(0) && data.length === 5) sockets.delete(client);
      if (!link.isSilent) upstream.write(data);
    });
    upstream.on("data", (data) => {
      hasHeard = true;
      if (link.losesCommitReply && data.includes("COMMIT")) {
        link.losesCommitReply = false;
        link.afterLoss();
        client.destroy();
      }
      const isNotification = data[0] === "A".charCodeAt(0) && data.includes("watchbill\0");
      if (!link.isSilent && !(link.dropsNotifications && isNotification)) client.write(data);
    });
    for (const [one, other] of [
      [client, upstream],
      [upstream, client],
    ]) {
      one
        .on("error", () => {})
        .on("end", () => sockets.delete(client))
        .on("close", () => {
          sockets.delete(client);
          other.end();
        });
    }
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void listener.close());
  link.address = `127.0.0.1:${listener.address().port}`;
  return link;
}
