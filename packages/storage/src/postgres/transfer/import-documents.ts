// What a fleet root holds besides records, read as the documents that it becomes.
import { statSync } from "node:fs";
import { join } from "node:path";
import { listFolder, readText } from "@watchbill/shared/files";
import { decisionSchema } from "@watchbill/shared/schemas/decision";
import { MAX_STORE_BYTES } from "../../files/limits.ts";
import { scanFiles } from "../../files/scan.ts";
import type { Unreadable } from "../../interface/results.ts";
import { decisionRow } from "../decisions.ts";
import type { DocumentRow } from "../documents.ts";
import { parseChecked } from "../rows.ts";
import { LEDGER_KEY } from "../sitting.ts";

export type FileDocument = DocumentRow & { body: string; refersTo?: [queue: string, id: string] };

/** Records and their history, counters, the fix gate's state, what marks the folder, locks and unfinished writes. */
const NOT_A_TEXT = /^esc-|^b3-state\.|^\.(gitignore|project|history\.json)$|\.(lock|tmp)$/;

/** By kind. `queueIds` maps each imported folder to its queue in the database. */
export function readDocuments(
  root: string,
  queueIds: ReadonlyMap<string, string>,
  unreadable: Unreadable[],
): [string, FileDocument[]][] {
  const scan = (
    folder: string,
    names: string[],
    convert: (body: string, key: string, path: string) => FileDocument,
  ): FileDocument[] =>
    scanFiles(
      folder,
      names,
      (path, key) => {
        const body = readText(path, MAX_STORE_BYTES);
        return body === undefined ? undefined : convert(body, key, path);
      },
      { records: [], unreadable },
    ).records;
  const jsonIn = (folder: string): string[] => listFolder(folder).filter((name) => name.endsWith(".json"));
  const asItIs = (body: string, key: string): FileDocument => ({ key, body });

  const decisions = scan(join(root, "decisions"), jsonIn(join(root, "decisions")), (body, key, path) => {
    const decision = parseChecked(decisionSchema, body, path);
    return {
      ...decisionRow(key, body, decision),
      body,
      refersTo: [decision.escalations_dir ?? "", decision.escalation_id ?? ""],
    };
  });
  const tables = listFolder(join(root, "tables")).map((name): [string, FileDocument[]] => {
    const folder = join(root, "tables", name);
    return [`table:${name}`, scan(folder, jsonIn(folder), asItIs)];
  });
  const texts = [...queueIds].map(([folder, queue]): [string, FileDocument[]] => {
    const isText = (name: string): boolean =>
      !NOT_A_TEXT.test(name) && statSync(join(folder, name), { throwIfNoEntry: false })?.isFile() === true;
    const convert = (text: string, _key: string, path: string): FileDocument => ({
      key: path.slice(folder.length + 1),
      body: JSON.stringify(text),
    });
    return [`text:${queue}`, scan(folder, listFolder(folder).filter(isText), convert)];
  });
  return [
    ["decisions", decisions],
    ["sitting", scan(join(root, "sitting"), [`${LEDGER_KEY}.json`], asItIs)],
    ...tables,
    ...texts,
  ];
}
