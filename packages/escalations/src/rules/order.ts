import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { parseTimestamp } from "@watchbill/shared/time";

/** By the instant of filing. A time that cannot be read counts as oldest, and ties keep their order. */
export function oldestFirst<Row extends Pick<Escalation, "timestamp">>(records: readonly Row[]): Row[] {
  return records
    .map((record) => ({ record, filed: parseTimestamp(record.timestamp) ?? -Number.MAX_SAFE_INTEGER }))
    .sort((left, right) => left.filed - right.filed)
    .map(({ record }) => record);
}
