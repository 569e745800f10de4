import * as current from "../operations/annotate.ts";
import { adapted } from "./open.ts";

export type * from "../operations/annotate.ts";
export const stampTriage: ReturnType<
  typeof adapted<
    Parameters<typeof current.stampTriage> extends [unknown, unknown, ...infer R] ? R : never,
    Awaited<ReturnType<typeof current.stampTriage>>
  >
> = adapted(current.stampTriage);
export const amendEscalation: ReturnType<
  typeof adapted<
    Parameters<typeof current.amendEscalation> extends [unknown, unknown, ...infer R] ? R : never,
    Awaited<ReturnType<typeof current.amendEscalation>>
  >
> = adapted(current.amendEscalation);
export const declarePin: (
  old: { dir: string },
  id: string,
  by: readonly string[],
  reason?: string,
) => ReturnType<typeof current.declarePin> = adapted(
  (_context, ...rest: Parameters<typeof current.declarePin>) => current.declarePin(...rest),
);
