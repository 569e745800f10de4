// One of a host's waiting processes listens to the database, and tells the others through a socket in the
// fleet root. Holding the socket is its lease: when it ends they all hear at once, and one takes over.
import { once } from "node:events";
import { statSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { hostname } from "node:os";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import fnv1a from "@sindresorhus/fnv1a";
import { codeOf } from "@watchbill/shared/errors";
import { discard, ensureFolder } from "@watchbill/shared/files";
import { SECOND } from "@watchbill/shared/time";
import { type Hint, Listener, POLL_EVERY, type Subscriber } from "./listener.ts";

/** A listener that says nothing for this long has been stopped. A query may take 7 s to fail. */
const SILENCE_LIMIT = 3 * POLL_EVERY;
const LONGEST_SOCKET_PATH = 103;
const STAGGER = 100;

/** Gives `onHint` every change until `signal` aborts. The first hint is `"everything"`, if the database is up. */
export async function hearChanges(
  url: string,
  folder: string,
  onHint: (hint: Hint) => void,
  signal: AbortSignal,
): Promise<void> {
  // Hosts may share a fleet root, and cannot reach each other's sockets.
  const path = `${folder}/${fnv1a(hostname(), { size: 32 }).toString(16)}.sock`;
  const subscriber: Subscriber = { cursor: undefined, send: onHint };
  try {
    if (Buffer.byteLength(path) > LONGEST_SOCKET_PATH) throw new RangeError("the socket's path is too long");
    ensureFolder(folder, 0o700);
    while (!signal.aborted) {
      const inode = inodeOf(path);
      const isAbandoned = inode === undefined || (await follow(path, subscriber, signal));
      if (isAbandoned && !signal.aborted) {
        if (inode !== undefined && inodeOf(path) === inode) discard(path);
        await lead(url, path, subscriber, signal);
      }
      await delay(Math.random() * STAGGER, undefined, { signal }).catch(() => {});
    }
  } catch {
    // Where no socket can be made, as in a sandbox, this process listens for itself.
    const listener = new Listener(url);
    listener.subscribe(subscriber);
    if (!signal.aborted) await once(signal, "abort");
    listener.close();
  }
}

/** Passes on a listener's hints until it ends. True if it was dead or has fallen silent. */
function follow(path: string, subscriber: Subscriber, signal: AbortSignal): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const socket = connect({ path, signal }).setTimeout(SILENCE_LIMIT);
    socket.write(`${JSON.stringify({ cursor: subscriber.cursor })}\n`);
    onMessage<Hint>(socket, (hint) => {
      subscriber.cursor = hint.cursor ?? subscriber.cursor;
      subscriber.send(hint);
    });
    socket
      .on("timeout", () => {
        resolve(true);
        socket.destroy();
      })
      .on("error", (error) => {
        if (["EACCES", "EPERM"].includes(codeOf(error) ?? "")) reject(error);
        else resolve(codeOf(error) === "ECONNREFUSED");
      })
      .on("close", () => resolve(false));
  });
}

/** Listens for everyone, unless another process is first, and until one has taken the socket's place. */
async function lead(url: string, path: string, own: Subscriber, signal: AbortSignal): Promise<void> {
  const listener = new Listener(url);
  const followers = new Set<Socket>();
  const server = createServer((socket) => {
    followers.add(socket.on("close", () => followers.delete(socket)));
    onMessage<Partial<Subscriber>>(socket, ({ cursor }) => {
      const send = (hint: Hint): void => void socket.write(`${JSON.stringify(hint)}\n`);
      socket.on("close", listener.subscribe({ cursor, send }));
    });
  });
  try {
    await once(server.listen(path), "listening");
  } catch (error) {
    if (codeOf(error) === "EADDRINUSE") return;
    throw error;
  }
  const inode = inodeOf(path);
  listener.subscribe(own);
  while (inodeOf(path) === inode && (await delay(SECOND, true, { signal }).catch(() => false)));
  listener.close();
  // Closing deletes whatever is at the path, which may be a successor's socket.
  if (inodeOf(path) === inode) server.close();
  else server.unref();
  for (const socket of followers) socket.destroy();
}

function onMessage<Message>(socket: Socket, handle: (message: Message) => void): void {
  createInterface({ input: socket })
    .on("error", () => {})
    .on("line", (line) => {
      try {
        handle(JSON.parse(line));
      } catch {
        // Its writer was killed in the middle of the line.
        socket.destroy();
      }
    });
}

/** With its time of birth, since the next socket may be given the same number. */
function inodeOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false, bigint: true });
  return stats && `${stats.ino}:${stats.mtimeNs}`;
}
