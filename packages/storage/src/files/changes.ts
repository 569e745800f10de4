import { basename, dirname } from "node:path";
import { watchFolders } from "@watchbill/shared/watch";
import type { Changes, Topic, WatchOptions } from "../interface/changes.ts";

/** A file's topic is its folder, and its name without `.json`. So a record's key is its id. */
export function topicOfFile(path: string): Required<Topic> {
  return { source: dirname(path), key: basename(path, ".json") };
}

export async function* watchTopics(
  topics: readonly Topic[],
  options?: WatchOptions,
): AsyncGenerator<Changes> {
  const folders = topics.map(({ source }) => source);
  // Otherwise each question that is filed would wake every agent that waits in the same queue.
  const only = (folder: string): string[] | undefined => {
    const keys = topics.filter(({ source }) => source === folder).map(({ key }) => key);
    return keys.includes(undefined) ? undefined : keys.map((key) => `${folder}/${key}.json`);
  };
  for await (const paths of watchFolders(folders, { ...options, only })) {
    yield paths === "everything" ? paths : Array.from(paths, topicOfFile);
  }
}
