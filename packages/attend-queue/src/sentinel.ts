// The first line of a telemetry comment says whose status it is.

export const TELEMETRY_TITLE = "Lane telemetry: ";

// Comments that are already on GitHub have either prefix.
const SENTINEL = /^<!-- (?:harness|claude)-ops:lane-telemetry marker=(\S+) -->/;

export function markerFor(lane: string, instance: string): string {
  return `work-items:${lane}@${instance}`;
}

export function sentinelFor(marker: string): string {
  return `<!-- harness-ops:lane-telemetry marker=${marker} -->`;
}

export function hasSentinel(body: string): boolean {
  return SENTINEL.test(body);
}

/** What follows the sentinel, if the body starts with the one for `marker`. */
export function statusIn(body: string, marker: string): string | undefined {
  const match = SENTINEL.exec(body);
  return match?.[1] === marker ? body.slice(match[0].length).trim() : undefined;
}
