import { basename } from "node:path";
import { listFolder } from "@watchbill/shared/files";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { fileVersion } from "@watchbill/shared/watch";
import { archiveFolders } from "./archive.ts";
import { archiveFolderFor, isRecordName, type QueueFolder } from "./layout.ts";
import { readCluster } from "./read.ts";

/**
 * Gives a function that lists the clusters that are open, or were closed on the day of `since` or later.
 * Each call reads only the files that are new or changed.
 */
export function clusterReader(queue: QueueFolder, since: number): () => Escalation[] {
  const firstDay = basename(archiveFolderFor(queue, since));
  const seen = new Map<string, { version: string | undefined; cluster: Escalation | undefined }>();
  const clustersIn = (folder: string): Escalation[] =>
    listFolder(folder)
      .filter(isRecordName)
      .flatMap((name) => {
        const path = `${folder}/${name}`;
        // An archived record's members and ruling are final.
        const version = folder === queue.dir ? fileVersion(path) : "archived";
        const known = seen.get(path);
        const current = known && known.version === version ? known : { version, cluster: readCluster(path) };
        seen.set(path, current);
        return current.cluster ?? [];
      });
  return () => [
    ...clustersIn(queue.dir),
    ...archiveFolders(queue)
      .filter((folder) => basename(folder) >= firstDay)
      .flatMap(clustersIn),
  ];
}
