/** Something that can be watched. Take one from a store's `topic`, and add a `key` for one of its records. */
export interface Topic {
  readonly source: string;
  readonly key?: string;
}

/** Only a hint to read again: a look may find nothing new. */
export type Changes = "everything" | readonly Topic[];

export interface WatchOptions {
  /** In milliseconds, from the end of the first look. 0 gives only that look. Default: no limit. */
  timeout?: number;
  /** Ends the loop, without an error. */
  signal?: AbortSignal;
  /** Told once for each source that cannot be watched, and is polled instead. */
  onPolling?: (source: string, reason: string) => void;
}

export function mayInclude(changes: Changes, { source, key }: Topic): boolean {
  if (changes === "everything") return true;
  return changes.some((change) => change.source === source && (key === undefined || change.key === key));
}
