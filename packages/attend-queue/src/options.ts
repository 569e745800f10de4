// Flags that several verbs share.
import { collect, integer, type Verb } from "@watchbill/shared/cli";
import { InvalidArgumentError, Option } from "commander";
import { parseWorkClass, WORK_CLASSES, type WorkClass } from "./vocabulary.ts";

export const REPO_FLAG = [
  "--repo <owner/repo>",
  "the repository (default: the one that gh picks here)",
] as const;
export const TRUST_FLAG = [
  "--trust <login>",
  "also count this login's escalation markers (repeatable)",
  collect,
] as const;
export const HANDLE_FLAG = [
  "--lease-comment-id <n>",
  "the lease, as `claim` printed it",
  integer(1),
] as const;
export const FULL_ID = ["<id>", "such as github:acme/shop#42"] as const;

export function workClass(text: string): WorkClass {
  const parsed = parseWorkClass(text);
  if (parsed !== undefined) return parsed;
  throw new InvalidArgumentError(`Expected C1 to C5, or one of: ${WORK_CLASSES.join(", ")}.`);
}

export function withBody(verb: Verb, what: string, inFile: string = "the same, from a file"): Verb {
  return verb
    .addOption(new Option("--body <text>", `${what} (- is stdin)`).conflicts("bodyFile"))
    .option("--body-file <file>", `${inFile} (- is stdin)`);
}

/** For a verb that comments on one item. */
export function withComment(verb: Verb, what: string): Verb {
  return withBody(verb, what)
    .argument("<item>", "an issue number, or an id such as github:acme/shop#42")
    .option("--operator-words", "a person wrote the text, so leave out the AI disclaimer")
    .option(...REPO_FLAG);
}

/** For a verb that decides one row. */
export function withDecision(verb: Verb, what: string): Verb {
  return withComment(verb, what)
    .option("--class <class>", `stamp or replace the work class: ${WORK_CLASSES.join(", ")}`, workClass)
    .option("--lease-comment-id <n>", "continue this claim instead of taking one", integer(1))
    .option(...TRUST_FLAG)
    .option("--dry-run", "print the plan and change nothing");
}
