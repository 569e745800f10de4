// Spares a reader the closed decisions. Every writer replaces a file by renaming, so a folder that is as we last
// saw it vouches for all its files. Once someone else has changed it, each file's own version is checked.
import { readdirSync } from "node:fs";
import { unlessMissing } from "@watchbill/shared/errors";
import { discard } from "@watchbill/shared/files";
import { decisionSchema } from "@watchbill/shared/schemas/decision";
import { MINUTE } from "@watchbill/shared/time";
import { cachePath, currentVersion, readCache, settledVersion, WORTH_CACHING, writeCache } from "./cache.ts";
import { type Closed, type ClosedList, readClosedList, writeClosedList } from "./closed-decisions.ts";
import { readChecked } from "./json-file.ts";
import { watchWrites } from "./watch-writes.ts";

/** All that most readers need, kept apart from the long list of closed decisions. */
interface Summary {
  /** The folder's. */
  version: string | undefined;
  checkedAt: number;
  /** How many decisions there are. */
  count: number;
  /** We have written since the last count, and may have missed what someone else did meanwhile. */
  needsCount?: boolean;
  /** The files that are open, unreadable or lately written. */
  unsettled: string[];
  /** The closed decisions' queues. */
  stamps: string[];
}

/** This bounds what the folder cannot show: an edit in place. */
const RECHECK_AFTER = 10 * MINUTE;

export class DecisionIndex {
  readonly #folder: string;
  readonly #summaryPath: string;
  readonly #listPath: string;

  constructor(fleetRoot: string, folder: string) {
    this.#folder = folder;
    this.#summaryPath = cachePath(fleetRoot, "open", folder);
    this.#listPath = cachePath(fleetRoot, "closed", folder);
  }

  summary(): Pick<Summary, "unsettled" | "stamps"> {
    return this.#checkedSummary() ?? this.#rebuild().summary;
  }

  isCurrent(): boolean {
    return this.#isCurrent(this.#readSummary());
  }

  /** The files that may be about one of the escalations, in order. */
  namesAbout(ids: ReadonlySet<string | null>): string[] {
    const checked = this.#checkedSummary();
    const stored = checked && readClosedList(this.#listPath, ids);
    const { summary, list } =
      stored && stored.checkedAt === checked.checkedAt ? { summary: checked, list: stored } : this.#rebuild();
    const closed = list.closed.filter((entry) => ids.has(entry[2])).map((entry) => entry[0]);
    return [...new Set([...summary.unsettled, ...closed])].sort();
  }

  /** Runs a write of ours, so that it costs no check of every file afterwards. */
  async during<Result>(
    write: () => Promise<Result>,
    written: () => { names: string[]; created: number },
  ): Promise<Result> {
    const before = this.#readSummary();
    if (before === undefined) return write();
    const endWatch = watchWrites(this.#folder);
    const wasCurrent = this.#isCurrent(before);
    try {
      return await write();
    } finally {
      const { names, created } = written();
      // Our change to the folder's version hides anyone else's at the same time.
      const seen = await endWatch();
      if (wasCurrent && seen && JSON.stringify(this.#readSummary()) === JSON.stringify(before)) {
        const unsettled = [...new Set([...before.unsettled, ...names, ...seen.names])].sort();
        const count = before.count + created;
        const needsCount = before.needsCount || !seen.isWhole;
        writeCache(this.#summaryPath, { ...before, version: seen.version, count, unsettled, needsCount });
      } else discard(this.#summaryPath);
    }
  }

  #isCurrent(summary: Summary | undefined): boolean {
    return summary?.version !== undefined && summary.version === currentVersion(this.#folder);
  }

  #checkedSummary(): Summary | undefined {
    const summary = this.#readSummary();
    if (summary === undefined || !this.#isCurrent(summary)) return undefined;
    if (Math.abs(Date.now() - summary.checkedAt) >= RECHECK_AFTER) return undefined;
    if (!summary.needsCount) return summary;
    // Someone else may have filed one while we were writing.
    if (this.#names().length !== summary.count) return undefined;
    writeCache(this.#summaryPath, { ...summary, needsCount: false });
    return summary;
  }

  #rebuild(): { summary: Summary; list: ClosedList } {
    const version = currentVersion(this.#folder);
    const names = this.#names();
    const isWorthIt = names.length >= WORTH_CACHING;
    const old = isWorthIt ? readClosedList(this.#listPath) : undefined;
    const known = new Map(old?.closed.map((entry) => [entry[0], entry]));
    const list: ClosedList = { checkedAt: Date.now(), stamps: old?.stamps ?? [], closed: [] };
    const unsettled: string[] = [];
    for (const name of names) {
      const entry = isWorthIt ? this.#closedEntry(name, known.get(name), list.stamps) : undefined;
      if (entry === undefined) unsettled.push(name);
      else list.closed.push(entry);
    }
    const stamps = [...new Set(list.closed.flatMap((entry) => list.stamps[entry[3]] ?? []))];
    const summary = {
      version,
      checkedAt: list.checkedAt,
      count: names.length,
      unsettled: unsettled.sort(),
      stamps,
    };
    if (isWorthIt) {
      writeClosedList(this.#listPath, list);
      // Closed files that were too new to settle are worth another check soon.
      const isBusy = unsettled.length >= WORTH_CACHING && settledVersion(this.#folder) === undefined;
      if (!isBusy) writeCache(this.#summaryPath, summary);
    }
    return { summary, list };
  }

  #closedEntry(name: string, known: Closed | undefined, stamps: string[]): Closed | undefined {
    try {
      const version = settledVersion(`${this.#folder}/${name}`);
      if (version === undefined) return undefined;
      if (known?.[1] === version) return known;
      const decision = readChecked(decisionSchema, `${this.#folder}/${name}`);
      if (decision === undefined || decision.state === "open") return undefined;
      if (!stamps.includes(decision.escalations_dir)) stamps.push(decision.escalations_dir);
      return [name, version, decision.escalation_id, stamps.indexOf(decision.escalations_dir)];
    } catch {
      // The caller reads it again, and names the fault.
      return undefined;
    }
  }

  #names(): string[] {
    return unlessMissing(() => readdirSync(this.#folder))?.filter((name) => name.endsWith(".json")) ?? [];
  }

  #readSummary(): Summary | undefined {
    const stored = readCache(this.#summaryPath) as Summary | null;
    return stored && Array.isArray(stored.unsettled) && Array.isArray(stored.stamps) ? stored : undefined;
  }
}
