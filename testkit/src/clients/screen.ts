import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { until } from "../child.ts";
import type { Sandbox } from "../sandbox.ts";

/** Claude Code drops keys for about 150 ms after a dialog opens, and nothing on the screen shows it. */
const DIALOG_SETTLES_MS = 600;

/** A program on a terminal of its own, under tmux. */
export class Screen {
  readonly #box: Sandbox;
  readonly #socket: string;

  constructor(box: Sandbox) {
    this.#box = box;
    this.#socket = join(box.root, `tmux-${randomUUID().slice(0, 8)}`);
  }

  async #tmux(...args: string[]): Promise<string> {
    return (await this.#box.run("tmux", ["-S", this.#socket, "-f", "/dev/null", ...args])).stdout;
  }

  /** Returns the program's pid. */
  async open(command: readonly string[]): Promise<number> {
    const size = ["-x", "160", "-y", "60"];
    return Number(await this.#tmux("new-session", "-d", ...size, "-P", "-F", "#{pane_pid}", ...command));
  }

  text(): Promise<string> {
    return this.#tmux("capture-pane", "-p");
  }

  async shows(pattern: RegExp): Promise<void> {
    await until(async () => pattern.test(await this.text())).catch(async () => {
      throw new Error(`the screen never showed ${pattern}:\n${await this.text()}`);
    });
  }

  /** Presses a key at a dialog once the dialog takes keys, and waits for it to close. */
  async closeDialog(dialog: RegExp, key: string): Promise<void> {
    await this.shows(dialog);
    await delay(DIALOG_SETTLES_MS);
    await this.press(key);
    await until(async () => !dialog.test(await this.text())).catch(async () => {
      throw new Error(`${key} did not close the dialog:\n${await this.text()}`);
    });
  }

  async submit(message: string): Promise<void> {
    await this.press("-l", message);
    await until(async () => (await this.text()).includes(message));
    // Straight after a burst of letters, Codex would take Enter for part of a paste.
    await this.press("End");
    await this.press("Enter");
  }

  /** Keys by their tmux names, such as `Enter`. */
  async press(...keys: string[]): Promise<void> {
    await this.#tmux("send-keys", ...keys);
  }
}
