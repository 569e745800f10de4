/** In rising order. */
export const SEVERITIES = ["info", "blocking", "critical", "urgent"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** A severity's place in the order. Stored records may hold any text, which ranks below `info`. */
export function severityRank(severity: string): number {
  return (SEVERITIES as readonly string[]).indexOf(severity);
}

export function isSeverity(text: string): text is Severity {
  return severityRank(text) >= 0;
}

/** The higher of two severities. A tie keeps the first. */
export function higherSeverity(kept: string, incoming: string): string {
  return severityRank(incoming) > severityRank(kept) ? incoming : kept;
}
