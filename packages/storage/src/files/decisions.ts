import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  ensureFolder,
  listFolder,
  moveFile,
  readJsonForRewrite,
  replaceFile,
  syncEarlierWrites,
  syncFolder,
} from "@watchbill/shared/files";
import { spacedJson } from "@watchbill/shared/json";
import { withLock } from "@watchbill/shared/lock";
import { type Decision, decisionSchema } from "@watchbill/shared/schemas/decision";
import { validate } from "@watchbill/shared/validate";
import type { Topic } from "../interface/changes.ts";
import type { Decisions, DecisionWriter, StoredDecision } from "../interface/documents.ts";
import { type Found, unreadableAt } from "../interface/results.ts";
import { reportWritten } from "../written.ts";
import { DecisionIndex } from "./decision-index.ts";
import { readChecked } from "./json-file.ts";
import { scanFiles } from "./scan.ts";

/** Open and closed decisions lie side by side in one folder, as the Python tools keep them. */
export class FileDecisions implements Decisions {
  readonly topic: Topic;
  readonly #index: DecisionIndex;
  readonly #folder: string;

  constructor(fleetRoot: string) {
    this.#folder = join(fleetRoot, "decisions");
    this.#index = new DecisionIndex(fleetRoot, this.#folder);
    this.topic = { source: this.#folder };
  }

  keyOf(id: string): string {
    return id.replace(/[^\w.-]/gu, "-");
  }

  async get(key: string): Promise<Decision | undefined> {
    return readChecked(decisionSchema, `${this.#folder}/${key}.json`);
  }

  async open(): Promise<Found<StoredDecision>> {
    const { records, unreadable } = await this.openWithStamps();
    return { records, unreadable };
  }

  async openWithStamps(): Promise<Found<StoredDecision> & { stamps: string[] }> {
    let ofClosed: string[] = [];
    const { records, unreadable } = this.#read(() => {
      const { stamps, unsettled } = this.#index.summary();
      ofClosed = stamps;
      return unsettled;
    });
    const stamps = [...new Set([...ofClosed, ...records.map(({ decision }) => decision.escalations_dir)])];
    return { records: records.filter(({ decision }) => decision.state === "open"), unreadable, stamps };
  }

  async about(escalationIds: readonly string[]): Promise<Found<StoredDecision>> {
    const ids = new Set<string | null>(escalationIds);
    return this.#read(
      () => this.#index.namesAbout(ids),
      ({ escalation_id }) => ids.has(escalation_id),
    );
  }

  async unlinked(): Promise<Found<StoredDecision>> {
    return this.#read(
      () => this.#index.namesAbout(new Set([null, ""])),
      ({ escalation_id }) => !escalation_id,
    );
  }

  async all(): Promise<Found<StoredDecision>> {
    return this.#read(() => listFolder(this.#folder).filter((name) => name.endsWith(".json")));
  }

  async write<Result>(
    keys: readonly string[],
    work: (writer: DecisionWriter) => Promise<Result>,
  ): Promise<Result> {
    const writer = new DecisionFiles(this.#folder);
    // Even a peek into a folder of thousands is slow, and one that is indexed has long been there.
    if (keys.length > 0 && !this.#index.isCurrent()) ensureFolder(this.#folder);
    const locks = keys.map((key) => `${this.#folder}/${key}.json.lock`);
    // Declining or refusing also tells the caller that a decision stands as it is.
    const write = (): Promise<Result> => withLock(locks, () => work(writer).finally(() => writer.finish()));
    if (keys.length === 0) return write();
    return this.#index.during(write, () => ({
      names: keys.map((key) => `${key}.json`),
      created: writer.created,
    }));
  }

  #read(names: () => string[], keep: (decision: Decision) => boolean = () => true): Found<StoredDecision> {
    try {
      return scanFiles(this.#folder, names(), (path, key) => {
        const decision = readChecked(decisionSchema, path);
        return decision && keep(decision) ? { key, decision } : undefined;
      });
    } catch (error) {
      return { records: [], unreadable: [unreadableAt(this.#folder, error)] };
    }
  }
}

class DecisionFiles implements DecisionWriter {
  readonly #folder: string;
  /** As each file has it, so that a rewrite alters no field that it does not mean to. */
  readonly #stored = new Map<string, Partial<Decision>>();
  #isSynced = false;
  created = 0;

  constructor(folder: string) {
    this.#folder = folder;
  }

  async load(key: string): Promise<Decision | undefined> {
    const path = `${this.#folder}/${key}.json`;
    const fields = readJsonForRewrite(path);
    if (fields === undefined) return undefined;
    const decision = validate(decisionSchema, fields, path);
    this.#stored.set(key, { ...decision, ...fields });
    return decision;
  }

  async save(changes: ReadonlyMap<string, Partial<Decision>>): Promise<void> {
    if (changes.size === 0) return;
    for (const [key, changed] of changes) {
      const fields = { ...this.#stored.get(key), ...changed };
      replaceFile(`${this.#folder}/${key}.json`, spacedJson(fields), { underLock: true, batch: true });
      if (!this.#stored.has(key)) this.created++;
      this.#stored.set(key, fields);
    }
    syncFolder(this.#folder);
    this.#isSynced = true;
    reportWritten([...changes.keys()].map((key) => ["decision", this.#stored.get(key)?.id ?? key]));
  }

  async setAside(key: string): Promise<string> {
    const path = `${this.#folder}/${key}.json`;
    let copy = 1;
    while (existsSync(`${path}.corrupt-${copy}`)) copy++;
    moveFile(path, `${path}.corrupt-${copy}`);
    return `${path}.corrupt-${copy}`;
  }

  finish(): void {
    if (!this.#isSynced) syncEarlierWrites(this.#folder);
  }
}
