import type { Pruned } from "@watchbill/storage";
import { RETENTION } from "../rules/retention.ts";
import { open } from "./open.ts";
export async function pruneQueue(old: { dir: string }, apply: boolean, now: number): Promise<Pruned> {
  return (await open(old))[1].prune(now - RETENTION, apply);
}
export async function archiveClosed(old: { dir: string }, _now: number): Promise<void> {
  return (await open(old))[1].archiveClosed();
}
