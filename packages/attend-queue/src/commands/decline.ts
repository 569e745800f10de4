import type { Outcome } from "@watchbill/shared/cli";
import { type RowOptions, runDecision } from "../act/run.ts";

export function run(options: RowOptions & { close?: boolean }, item: string): Promise<Outcome> {
  return runDecision(item, options, { verb: "decline", outcome: options.close ? "close" : "human" });
}
