import * as current from "../operations/file.ts";
import { adapted } from "./open.ts";

export type * from "../operations/file.ts";
export const fileEscalation: ReturnType<
  typeof adapted<
    Parameters<typeof current.fileEscalation> extends [unknown, unknown, ...infer R] ? R : never,
    Awaited<ReturnType<typeof current.fileEscalation>>
  >
> = adapted(current.fileEscalation);
