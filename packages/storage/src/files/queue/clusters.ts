import { readJson } from "@watchbill/shared/files";
import { isJsonObject } from "@watchbill/shared/json";
import { type Escalation, escalationSchema } from "@watchbill/shared/schemas/escalation";
import { validate } from "@watchbill/shared/validate";
import { fileVersion } from "@watchbill/shared/watch";
import { archiveFolders } from "./archive.ts";
import { openAskIds } from "./asks.ts";
import type { QueueFolder } from "./layout.ts";
import { recordNames } from "./read.ts";

/** Gives a function that lists a queue's clusters. Each call reads only the files that are new or changed. */
export function clusterReader(queue: QueueFolder): (since: number) => Escalation[] {
  const seen = new Map<string, { version: string | undefined; cluster: Escalation | undefined }>();
  const clustersIn = (folder: string, asked: ReadonlySet<string>): Escalation[] =>
    recordNames(folder).flatMap((name) => {
      if (asked.has(name)) return [];
      const path = `${folder}/${name}`;
      // An archived record's members and ruling are final.
      const version = folder === queue.dir ? fileVersion(path) : "archived";
      const known = seen.get(path);
      const current = known && known.version === version ? known : { version, cluster: readCluster(path) };
      seen.set(path, current);
      return current.cluster ?? [];
    });
  return (since) => {
    // What an agent asked has no members. Skipping those spares each of a crowd from reading all the others'.
    const asked = new Set(openAskIds(queue).map((id) => `${id}.json`));
    const inRoot = clustersIn(queue.dir, asked);
    return [...inRoot, ...archiveFolders(queue, since).flatMap((folder) => clustersIn(folder, asked))];
  };
}

/** The record in a file, if it can be read and has members. Few have, so the others are not checked. */
function readCluster(path: string): Escalation | undefined {
  try {
    const stored = readJson(path);
    const hasMembers = isJsonObject(stored) && Array.isArray(stored.members) && stored.members.length > 0;
    return hasMembers ? validate(escalationSchema, stored, path) : undefined;
  } catch {
    return undefined;
  }
}
