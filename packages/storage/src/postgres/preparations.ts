// The team's preparations are one document, which only grows. Each write also copies them into a row for each
// item, so that a reader fetches only those that it wants. A store that a flag names by its path is a file.
import { sha256 } from "@watchbill/shared/digest";
import {
  keyText,
  lastPreparedAt,
  type Preparation,
  preparationStoreSchema,
} from "@watchbill/shared/schemas/preparation";
import type { Preparations, Prepared } from "../interface/documents.ts";
import { unreadableAt } from "../interface/results.ts";
import { reportWritten } from "../written.ts";
import type { Database } from "./client/database.ts";
import { Documents } from "./documents.ts";
import { isDatabaseId } from "./queue/names.ts";
import { parseChecked } from "./rows.ts";

const PREPARATIONS_KEY = "preparation";
/** The kind of the copies, which can be deleted all together. */
export const PREPARATION_INDEX = "preparation-index";

/** The row that vouches for the copies, for as long as it has the current `VERSION`. */
const SUMMARY_KEY = "summary";

/** It changes when anyone writes the document, when a dump is restored, and when a copy is deleted. */
const VERSION = `concat_ws(':', store.xmin, octet_length(store.body), (
  select count(*) from watchbill.documents where kind = '${PREPARATION_INDEX}' and key <> '${SUMMARY_KEY}'))`;

const IS_STORE = `store.kind = 'sitting' and store.key = '${PREPARATIONS_KEY}'`;

const READ_VERSION = `select ${VERSION} as version from watchbill.documents store where ${IS_STORE}`;

const READ_COPIES = `
  select copy.key, copy.body, case when copy.key = '${SUMMARY_KEY}' then ${VERSION} end as version
  from watchbill.documents store left join watchbill.documents copy
    on copy.kind = '${PREPARATION_INDEX}' and copy.key = any (string_to_array($a, ' '))
  where ${IS_STORE}`;

type Copy = { key: string | null; body: string; version: string | null };

const copyKey = (item: readonly string[]): string => sha256(keyText(item), 32);

export function databasePreparations(db: Database, files: Preparations): Preparations {
  const documents = new Documents(db, "sitting");
  const copies = new Documents(db, PREPARATION_INDEX);
  const shared = documents.location(PREPARATIONS_KEY);
  const parse = (body: string | undefined): Preparation[] =>
    body === undefined ? [] : parseChecked(preparationStoreSchema, body, shared).preparations;

  /** Undefined if the copies are damaged, or are not those of the document. */
  const readCopies = async (items: readonly (readonly string[])[]): Promise<Prepared | undefined> => {
    const rows = await db.read<Copy>(READ_COPIES, [SUMMARY_KEY, ...items.map(copyKey)].join(" "));
    if (rows.length === 0) return { records: [], unreadable: [], lastPreparedAt: undefined };
    const row = rows.find(({ key }) => key === SUMMARY_KEY);
    if (row === undefined) return undefined;
    try {
      const summary = JSON.parse(row.body);
      if (summary.version !== row.version) return undefined;
      const records = rows.flatMap(({ key, body }) => (key === SUMMARY_KEY ? [] : parse(body)));
      return { records, unreadable: [], lastPreparedAt: summary.lastPreparedAt };
    } catch {
      return undefined;
    }
  };

  const save = async (before: readonly Preparation[], preparations: Preparation[]): Promise<void> => {
    const areCopied = (await readCopies([])) !== undefined && before.length > 0;
    await documents.save([{ key: PREPARATIONS_KEY, body: JSON.stringify({ preparations }) }]);
    if (!areCopied) await db.query("delete from watchbill.documents where kind = $1", PREPARATION_INDEX);
    await copies.save(changedCopies(areCopied ? before : [], preparations));
    const [stored] = await db.query<{ version: string }>(READ_VERSION);
    const summary = { version: stored?.version, lastPreparedAt: lastPreparedAt(preparations) };
    await copies.save([{ key: SUMMARY_KEY, body: JSON.stringify(summary) }]);
  };

  return {
    locate: () => shared,
    topic: (name) => (name === shared ? { ...documents.topic, key: PREPARATIONS_KEY } : files.topic(name)),
    async read(projectRoots, name = shared, items, followLinks = false) {
      if (name !== shared) return files.read(projectRoots, name, items, followLinks);
      try {
        // A copy is found only by its exact key, and a folder may have other spellings.
        const areExact = !followLinks || items?.every(([, queue = ""]) => isDatabaseId(queue));
        const copied = items && areExact && (await readCopies(items));
        if (copied) return copied;
        const records = parse(await documents.get(PREPARATIONS_KEY));
        return { records, unreadable: [], lastPreparedAt: lastPreparedAt(records) };
      } catch (error) {
        return { records: [], unreadable: [unreadableAt(shared, error)], lastPreparedAt: undefined };
      }
    },
    update(name, change) {
      if (name !== shared) return files.update(name, change);
      return documents.write([PREPARATIONS_KEY], async () => {
        const before = new Set(parse(await documents.get(PREPARATIONS_KEY)));
        const preparations = change([...before]);
        await save([...before], preparations);
        db.afterCommit(() =>
          reportWritten(preparations.filter((one) => !before.has(one)).map(({ item }) => item)),
        );
        return preparations;
      });
    },
  };
}

/** The row of each item that has gained or lost a preparation. One with none left has no body. */
function changedCopies(
  before: readonly Preparation[],
  after: readonly Preparation[],
): { key: string; body: string | undefined }[] {
  const [had, has] = [new Set(before), new Set(after)];
  const changed = [...before, ...after].filter((one) => had.has(one) !== has.has(one));
  const byItem = new Map(changed.map(({ item }) => [keyText(item), { item, own: [] as Preparation[] }]));
  for (const preparation of after) byItem.get(keyText(preparation.item))?.own.push(preparation);
  return Array.from(byItem.values(), ({ item, own }) => ({
    key: copyKey(item),
    body: own.length > 0 ? JSON.stringify({ preparations: own }) : undefined,
  }));
}
