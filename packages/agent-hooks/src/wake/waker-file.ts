// Each turn's end starts a waker, which puts its own pid in this file. The one before it sees that, and ends.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readJson, replaceFile } from "@watchbill/shared/files";
import * as z from "zod/mini";
import { removeIfEmpty, sessionFolder } from "../session-folder.ts";

const wakerSchema = z.object({
  pid: z.int(),
  /** The answers that the session has been woken for. An agent that ignores one must not be woken for ever. */
  announced: z.array(z.string()),
});

export type WakerFile = z.output<typeof wakerSchema>;

const pathOf = (session: string): string => join(sessionFolder(session), "waker.json");

export function readWaker(session: string): WakerFile | undefined {
  try {
    return z.parse(wakerSchema, readJson(pathOf(session)));
  } catch {
    // It is not synced, so a power cut can leave it empty.
    return undefined;
  }
}

export function saveWaker(session: string, announced: string[]): void {
  mkdirSync(sessionFolder(session), { recursive: true, mode: 0o700 });
  replaceFile(pathOf(session), JSON.stringify({ pid: process.pid, announced }), { durable: false });
}

export function removeWaker(session: string): void {
  rmSync(pathOf(session), { force: true });
  removeIfEmpty(sessionFolder(session));
}
