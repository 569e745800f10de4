// What is stored between bursts. It is read without the product's code, which is what is on trial.
import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import type { Sandbox } from "@watchbill/testkit";

const EXCLUDED = ".watcher-rearm-exclude";
const THREE_HOURS = 3 * 3_600_000;

export const LEASE = "watcher";

export interface Escalation {
  id: string;
  summary: string;
  status: string;
  resolution: string | null;
  members: string[];
  pin_declared_by: string[];
}

export interface Decision {
  id: string;
  escalation_id: string;
  state: string;
  closing_evidence?: string;
}

export interface Stored {
  /** Root and archive. An id that is in both appears twice. */
  escalations: Escalation[];
  decisions: Decision[];
  excluded: string[];
  leaseHolder: string | undefined;
}

export interface Store {
  /** What the verbs call the project's queue. */
  queue: string;
  read: () => Promise<Stored>;
  /** Makes it three hours since the holder's last heartbeat. */
  ageLease: () => Promise<unknown>;
}

export interface Database {
  url: (login: string) => string;
  sql: (text: string) => Promise<string>;
}

export function fileStore(box: Sandbox): Store {
  const queue = box.path("data/escalations");
  const lease = join(box.fleet, "leases", `${LEASE}.lease`);
  mkdirSync(queue, { recursive: true });
  return {
    queue,
    read: async () => ({
      escalations: readRecords(queue, /^esc-.*\.json$/),
      decisions: readRecords(join(box.fleet, "decisions"), /\.json$/),
      excluded: readIfPresent(join(queue, EXCLUDED))?.match(/.+/g) ?? [],
      leaseHolder: JSON.parse(readIfPresent(lease) ?? "{}").session_slug,
    }),
    ageLease: async () => {
      const then = new Date(Date.now() - THREE_HOURS);
      utimesSync(lease, then, then);
    },
  };
}

export function databaseStore(box: Sandbox, { url, sql }: Database): Store {
  Object.assign(box.env, { WATCHBILL_DATABASE_URL: url("person"), WATCHBILL_PROJECT: "shop" });
  const everything = `select json_build_object(
    'escalations', array(select body::json from watchbill.records order by id),
    'decisions', array(select body::json from watchbill.documents where kind = 'decisions' order by key),
    'excluded', (select body::json from watchbill.documents where key = '${EXCLUDED}'),
    'holder', (select body::json->>'session_slug' from watchbill.leases where name = '${LEASE}'))`;
  return {
    queue: "db:shop",
    read: async () => {
      const { holder, excluded, ...stored } = JSON.parse(await sql(everything));
      return { ...stored, excluded: excluded?.match(/.+/g) ?? [], leaseHolder: holder ?? undefined };
    },
    ageLease: () =>
      sql(`update watchbill.leases set heartbeat = heartbeat - ${THREE_HOURS} where name = '${LEASE}'`),
  };
}

function readIfPresent(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, "utf8") : undefined;
}

function readRecords<T>(folder: string, name: RegExp): T[] {
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  return paths
    .filter((path) => !path.startsWith(".") && name.test(basename(path)))
    .sort()
    .map((path) => JSON.parse(readFileSync(join(folder, path), "utf8")));
}
