// Everything that a sandbox holds, in a form that two runs can be compared in.
import { cpSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { listFolder } from "@watchbill/shared/files";
import { saveCheckoutId } from "@watchbill/shared/project/identity";
import { answerSchema } from "@watchbill/shared/schemas/answer";
import { askSchema } from "@watchbill/shared/schemas/ask";
import { decisionSchema } from "@watchbill/shared/schemas/decision";
import { escalationSchema } from "@watchbill/shared/schemas/escalation";
import { gateStateSchema } from "@watchbill/shared/schemas/gate-state";
import { parseLeaseBody } from "@watchbill/shared/schemas/lease";
import { ledgerSchema } from "@watchbill/shared/schemas/ledger";
import { preparationStoreSchema } from "@watchbill/shared/schemas/preparation";
import { recoveryJournalSchema } from "@watchbill/shared/schemas/recovery-journal";
import { DAY, HOUR } from "@watchbill/shared/time";
import type { Sandbox } from "@watchbill/testkit";

/** Contents by path, from the sandbox's root. */
export type State = Record<string, string>;

const PLACES = ["home", "fleet", "shop"];
const TEMPORARY = /\.watchbill\.tmp$/;
const LOCK = /(\.watchbill)?[./]f?lock$/;
/** Git and SQLite keep these for themselves, and no two runs leave the same bytes. */
const FOREIGN = /\/\.git\/(index|logs|objects)\b|\.db-(wal|shm)$/;
/** Caches and the note of what was last seen open are never synced, and no record depends on them. */
const ADVISORY = /^fleet\/(cache|last-seen)\b/;

export function holdsState(path: string): boolean {
  return ![TEMPORARY, LOCK, FOREIGN, ADVISORY].some((pattern) => pattern.test(path));
}

function pathsOf(box: Sandbox): string[] {
  return readdirSync(box.root, { recursive: true, encoding: "utf8" })
    .filter((path) => PLACES.includes(path.split("/")[0] ?? ""))
    .sort();
}

export function readState(box: Sandbox): State {
  const entries = pathsOf(box)
    .filter(holdsState)
    .map((path) => [withoutNow(path), contentsOf(join(box.root, path))]);
  return Object.fromEntries(entries);
}

function contentsOf(path: string): string {
  const stats = statSync(path);
  if (stats.isDirectory()) return "(folder)";
  const text = withoutNow(readFileSync(path, "utf8"));
  // A lease's heartbeat is its file's time.
  if (path.endsWith(".lease")) return `${text} ${Date.now() - stats.mtimeMs < HOUR ? "fresh" : "old"}`;
  // A ruling that was read back is written with its keys in another order.
  if (path.endsWith("/ledger.json")) return JSON.stringify(JSON.parse(text), withSortedKeys, 1);
  // A waiting hook stores its own pid.
  if (/\/(hooks|prompts)\//.test(path)) return text.replace(/"pid": ?\d+/g, "(pid)");
  // A push's id comes from the time, and its nonce is random.
  if (path.includes("/pushes/")) return text.replace(/"[\da-f]{16}":|"nonce":"\w+"/g, "(random)");
  return path.endsWith("docket-token") ? text.replace(/\w/g, "x") : text;
}

function withSortedKeys(_key: string, value: unknown): unknown {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return isObject
    ? Object.fromEntries(Object.entries(value).sort(([left], [right]) => left.localeCompare(right)))
    : value;
}

/** Only the present is masked. A scenario's own dates are long past, and must survive as they are. */
export function withoutNow(text: string): string {
  return text.replace(/\d{4}-\d\d-\d\d(T[\d:.]+(Z|\+00:00))?|\b\d{13}\b/g, (time) =>
    Math.abs((Number(time) || Date.parse(time)) - Date.now()) < 2 * DAY ? "(now)" : time,
  );
}

/** The paths at which two states differ. */
export function differences(left: State, right: State): string[] {
  return Object.keys({ ...left, ...right }).filter((path) => left[path] !== right[path]);
}

/** The first line at which two versions of a file differ. */
export function contrast(found: string = "(absent)", expected: string = "(absent)"): string {
  const [left, right] = [found.split("\n"), expected.split("\n")];
  const line = left.findIndex((text, index) => text !== right[index]);
  return `with ${left[line] ?? "fewer lines"} in place of ${right[line] ?? "the end"}`;
}

const SCHEMAS: [RegExp, { parse: (value: unknown) => unknown }][] = [
  [/\/\.answers\/.*\.json$/, answerSchema],
  [/\/\.asks\/.*\.(json|open)$/, askSchema],
  [/\/esc-[^/]*\.json$/, escalationSchema],
  [/\/decisions\/.*\.json$/, decisionSchema],
  [/\/ledger[^/]*\.json$/, ledgerSchema],
  [/\/preparation\.json$/, preparationStoreSchema],
  [/\/b3-state\.json$/, gateStateSchema],
  [/\/recover-main\.json$/, recoveryJournalSchema],
  [/\.(json|open|collected)$/, { parse: Object }],
];

/** The files that a reader would reject. */
export function unreadable(box: Sandbox): string[] {
  return pathsOf(box).filter((path) => {
    const text = (): string => readFileSync(join(box.root, path), "utf8");
    try {
      if (path.endsWith(".lease")) return parseLeaseBody(text()) === undefined;
      if (path.endsWith(".seq")) return !/^\d+$/.test(text());
      SCHEMAS.find(([pattern]) => pattern.test(path))?.[1].parse(JSON.parse(text()));
      return false;
    } catch {
      return true;
    }
  });
}

/** The files that belong both before and after a run, but are in neither place now. */
export function lost(before: State, now: State, after: State): string[] {
  const names = (state: State): string[] => Object.keys(state).map((path) => basename(path));
  const [kept, present] = [new Set(names(after)), new Set(names(now))];
  return names(before).filter((name) => kept.has(name) && !present.has(name));
}

/** Temporary files, and locks that lie beside no file of their name. */
export function leftovers(box: Sandbox): string[] {
  const paths = pathsOf(box).filter((path) => !ADVISORY.test(path));
  return paths.filter(
    (path) => TEMPORARY.test(path) || (LOCK.test(path) && !paths.includes(path.replace(LOCK, ""))),
  );
}

export function backdate(path: string, age: number): void {
  const then = new Date(Date.now() - age);
  utimesSync(path, then, then);
}

/** Returns a function that puts the sandbox back as it is now, in the same place, since records name paths. */
export function checkpoint(box: Sandbox): () => void {
  const copy = (from: string, to: string): void => {
    for (const place of PLACES) {
      // A project outside git is known by its folder, so that stays.
      const stale = place === "shop" ? listFolder(join(to, place)).map((name) => join(place, name)) : [place];
      for (const path of stale) rmSync(join(to, path), { recursive: true, force: true });
      if (statSync(join(from, place), { throwIfNoEntry: false }) === undefined) continue;
      cpSync(join(from, place), join(to, place), { recursive: true, preserveTimestamps: true });
    }
  };
  saveCheckoutId(box.project);
  const saved = join(box.root, "checkpoint");
  copy(box.root, saved);
  return () => copy(saved, box.root);
}
