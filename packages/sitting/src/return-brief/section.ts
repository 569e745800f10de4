import type { Shortfall } from "@watchbill/questions/model";
import { messageOf } from "@watchbill/shared/errors";

/** The body of one section: blocks of Markdown, and what could not be read for them. */
export class Section {
  readonly blocks: string[] = [];
  readonly shortfalls: Shortfall[] = [];

  /** A heading over a list, or nothing if the list is empty. */
  list(heading: string, items: readonly string[]): void {
    if (items.length > 0) this.blocks.push(`### ${heading}`, items.map((item) => `- ${item}`).join("\n"));
  }

  /** One source that cannot be read costs the brief only what that source holds. */
  async attempt<T>(source: string, path: string, read: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await read();
    } catch (error) {
      this.shortfalls.push({ source, path, reason: messageOf(error) });
      return undefined;
    }
  }
}
