import * as current from "../operations/promote.ts";
import { adapted } from "./open.ts";

export type * from "../operations/promote.ts";
export const promoteToL2: ReturnType<
  typeof adapted<
    Parameters<typeof current.promoteToL2> extends [unknown, unknown, ...infer R] ? R : never,
    Awaited<ReturnType<typeof current.promoteToL2>>
  >
> = adapted(current.promoteToL2);
