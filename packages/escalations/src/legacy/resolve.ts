import * as current from "../operations/resolve.ts";
import { open } from "./open.ts";

export type { Resolved, Route } from "../operations/resolve.ts";
export type ResolveOptions = current.ResolveOptions & { census?: boolean };
export async function resolveEscalation(
  old: { dir: string },
  request: current.Request,
  options?: ResolveOptions,
): Promise<current.Resolved> {
  return current.resolveEscalation(...(await open(old)), request, options);
}
export function isForwarded(queue: { orchestrated: boolean }, { server, direct }: current.Route): boolean {
  return !direct && (server !== undefined || queue.orchestrated);
}
