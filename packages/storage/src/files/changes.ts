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
  for await (const paths of watchFolders(folders, options)) {
    yield paths === "everything" ? paths : Array.from(paths, topicOfFile);
  }
}
