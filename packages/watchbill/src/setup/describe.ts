import { homedir } from "node:os";
import { fleetRoot } from "@watchbill/shared/fleet";
import { counted, ellipsize } from "@watchbill/shared/text";
import { type Entry, valueAt } from "./entries.ts";
import type { Change, Plan } from "./plan.ts";
import { programPath } from "./program.ts";

export const withTilde = (text: string): string => text.replaceAll(`${homedir()}/`, "~/");

/** The lines that show a person what a plan will change. */
export function describePlan({ changes }: Plan): string[] {
  const ours = changes.filter(({ entries }) => entries === undefined);
  const groups = new Map<string, Change[]>();
  for (const change of ours) {
    const place = /^.*\/watchbill\//.exec(change.path)?.[0] ?? change.path;
    const title = `${change.text === undefined ? "delete" : "write"} ${place}`;
    groups.set(title, [...(groups.get(title) ?? []), change]);
  }
  const files = [...groups].map(([title, { length }]) =>
    title.endsWith("/") ? `${title} (${counted(length, "file")})` : title,
  );
  const edits = changes.flatMap(({ path, entries }) =>
    entries === undefined
      ? []
      : [
          `edit ${path}`,
          ...entries.removed.map(describeEntry("-")),
          ...entries.added.map(describeEntry("+")),
        ],
  );
  return [...files, ...edits].map((line) => `  ${ellipsize(withTilde(line), 150)}`);
}

const describeEntry =
  (sign: string) =>
  ({ path, value }: Entry): string => {
    if (value === undefined) return `  ${sign === "+" ? "-" : "+"} ${path.join(".")}`;
    // A digest would not tell a person what they are agreeing to.
    if (valueAt(value, ["trusted_hash"])) return `  ${sign} hooks.state: trust the hook at ${path.at(-1)}`;
    return `  ${sign} ${path.join(".")}: ${JSON.stringify(value)}`;
  };

/** What to paste into the settings of any other MCP client. */
export function otherClientsEntry(): object {
  const env = process.env.CLAUDE_FLEET_ROOT ? { CLAUDE_FLEET_ROOT: fleetRoot() } : undefined;
  return { mcpServers: { watchbill: { command: process.execPath, args: [programPath(), "mcp"], env } } };
}
