import type { FileMap, Sandbox } from "./sandbox.ts";

const CONFIG = "dark-factory-orchestrator.yaml";

/** An orchestrator that is down. Its host makes no URL, where an empty config would name a real one's port. */
export const ORCHESTRATED: FileMap = { [CONFIG]: "escalation: {host: no server}\n" };

/** Serves the project's queue on a free port, and returns the URL. */
export async function startQueueServer(box: Sandbox, args: readonly string[] = []): Promise<string> {
  const server = box.start("escalation-queue", ["mcp", "--http", "0", ...args]);
  return (await server.printed(/http:\S+\/mcp/))[0];
}

/** Makes the server at `url` the owner of the project's queue. */
export function setOwner(box: Sandbox, url: string): void {
  box.write({ [CONFIG]: `escalation:\n  port: ${new URL(url).port}\n` });
}

/** Gives the project an orchestrator, played by a queue server of ours. */
export async function orchestrate(box: Sandbox): Promise<void> {
  box.write({ "data/escalations/.keep": "" });
  setOwner(box, await startQueueServer(box, ["--direct"]));
}
