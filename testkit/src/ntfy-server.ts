import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { type Child, until } from "./child.ts";
import type { Sandbox } from "./sandbox.ts";
import { sandbox } from "./test-sandbox.ts";

export interface NtfyAction {
  label: string;
  url: string;
  body: string;
  method?: string;
  headers?: Record<string, string>;
}

export interface NtfyEvent {
  id: string;
  event: string;
  sequence_id?: string;
  title?: string;
  message?: string;
  click?: string;
  actions?: NtfyAction[];
}

const TOPIC = "a-long-and-secret-topic-name";

/** The real ntfy server on loopback, for as long as the current test lasts. Use it under `needs("ntfy")`. */
export class NtfyServer {
  readonly origin: string;
  /** The address of the topic that `events` reads. */
  readonly url: string;
  /** What `events` reads with, on a protected server. */
  token: string | undefined;
  readonly #box: Sandbox = sandbox();
  #child: Child | undefined;

  /** `settings` are keys of ntfy's server.yml. By default it has no rate limit to speak of. */
  static async start(settings: Record<string, unknown> = {}): Promise<NtfyServer> {
    const probe = createServer();
    await once(probe.listen(0, "127.0.0.1"), "listening");
    const { port } = probe.address() as AddressInfo;
    await once(probe.close(), "close");
    const server = new NtfyServer(port, settings);
    await server.resume();
    return server;
  }

  private constructor(port: number, settings: Record<string, unknown>) {
    this.origin = `http://127.0.0.1:${port}`;
    this.url = `${this.origin}/${TOPIC}`;
    const defaults = {
      "listen-http": `127.0.0.1:${port}`,
      "cache-file": "cache.db",
      "enable-metrics": true,
      "manager-interval": "5s",
      "visitor-request-limit-burst": 1_000_000,
    };
    this.#box.write({ "server.yml": { ...defaults, ...settings } });
  }

  async resume(): Promise<void> {
    this.#child = this.#box.start("ntfy", ["serve", "--config", "server.yml"]);
    await until(() => fetch(`${this.origin}/v1/health`).catch(() => undefined));
  }

  async kill(): Promise<void> {
    this.#child?.kill("SIGKILL");
    await this.#child?.finished;
  }

  /** Runs one of ntfy's own commands, such as `access`, on this server's files. */
  async administer(command: string, ...args: string[]): Promise<string> {
    const run = await this.#box.run("ntfy", [command, "--config", "server.yml", ...args], {
      env: { NTFY_PASSWORD: "password" },
    });
    if (run.exitCode !== 0) throw new Error(run.stderr);
    return run.stdout + run.stderr;
  }

  /** All that a subscribed phone has been sent, oldest first. */
  async events(): Promise<NtfyEvent[]> {
    const headers = this.token === undefined ? undefined : { Authorization: `Bearer ${this.token}` };
    const text = await (await fetch(`${this.url}/json?poll=1`, { headers })).text();
    return text.split("\n").flatMap((line) => (line === "" ? [] : JSON.parse(line)));
  }

  /** The notifications that the phone shows now, after replacements and clearing. */
  async showing(): Promise<NtfyEvent[]> {
    const latest = new Map((await this.events()).map((event) => [event.sequence_id ?? event.id, event]));
    return [...latest.values()].filter(({ event }) => event === "message");
  }

  /** How many connections follow a topic now, as of the server's last count. */
  async streams(): Promise<number> {
    const metrics = await (await fetch(`${this.origin}/metrics`)).text();
    return Number(/^ntfy_subscribers_total (\d+)/m.exec(metrics)?.[1] ?? 0);
  }

  /** How many requests have had this status. */
  async replies(status: number): Promise<number> {
    const metrics = await (await fetch(`${this.origin}/metrics`)).text();
    const rows = metrics.matchAll(new RegExp(`^ntfy_http_requests_total.*code="${status}".* (\\d+)$`, "gm"));
    return [...rows].reduce((sum, [, count]) => sum + Number(count), 0);
  }
}

/** Sends a button's request as the phone's app does. Gives the HTTP status. */
export async function tap({ url, body, method = "POST", headers }: NtfyAction): Promise<number> {
  return (await fetch(url, { method, headers, body })).status;
}
