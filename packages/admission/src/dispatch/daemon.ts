import * as z from "zod/mini";
import type { SettableStatus } from "../issue.ts";
import { supervisionShape } from "../state.ts";
import type { ToolCall } from "../tracker.ts";
import { Service } from "./service.ts";

const keys = z.array(z.string());

const stateShape = z.extend(supervisionShape, {
  daemon: z.object({ project: z.string() }),
  admission: z.object({
    cap: z.int(),
    active: keys,
    waiting: keys,
    trees: z.nullish(keys),
    blocked: z.nullish(z.array(z.object({ issue: z.string() }))),
  }),
});

export type DaemonState = z.output<typeof stateShape>;

export class Daemon {
  readonly #service: Service;
  readonly #operatorToken: string | undefined;

  constructor(address: string, operatorToken?: string) {
    this.#service = new Service("daemon", address);
    this.#operatorToken = operatorToken;
  }

  state(): Promise<DaemonState> {
    return this.#service.request(stateShape, "/legion/v1/state");
  }

  async setStatus(issue: string, status: SettableStatus): Promise<ToolCall | undefined> {
    const token = this.#operatorToken;
    if (token === undefined) return { tool: "legion", arguments: { op: "set_status", issue, status } };
    const { grantId } = await this.#service.request(z.object({ grantId: z.string() }), "/legion/v1/grants", {
      method: "POST",
      body: {},
      token,
    });
    await this.#service.request(z.unknown(), "/legion/v1/issues/status", {
      method: "POST",
      body: { grantId, issue, status },
      secret: grantId,
    });
    return undefined;
  }
}
