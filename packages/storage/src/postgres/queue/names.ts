// A queue's id is `db:`, its project's name on every host, and `#prompts` for the private one.
import { basename } from "node:path";
import { checkName } from "@watchbill/shared/limits";
import { crossHostName, formerCrossHostName } from "@watchbill/shared/project/cross-host-name";
import { checkoutId } from "@watchbill/shared/project/identity";

const PROMPTS = "#prompts";
/** Begins the name of a project with no remote, which is then known only in its one checkout. */
const UNSHARED = "checkout/";

export const isDatabaseId = (id: string): boolean => id.startsWith("db:");
export const isPromptsId = (id: string): boolean => id.endsWith(PROMPTS);
export const promptsIdOf = (queueId: string): string => queueId + PROMPTS;
const unsharedIdOf = (root: string): string => `db:${UNSHARED}${checkoutId(root)}`;

/** The id of a checkout's queue, and what a person calls its project. */
export function nameProject(root: string, env?: NodeJS.ProcessEnv): { id: string; title: string } {
  const name = crossHostName(root, env);
  if (name === undefined) return { id: unsharedIdOf(root), title: basename(root) };
  return { id: idOf(name), title: basename(name) };
}

/** Every queue that may be a checkout's: its own, and those from before it had its present name. */
export function queueIdsOf(root: string): string[] {
  const former = formerCrossHostName(root);
  return [...new Set([nameProject(root).id, ...(former ? [idOf(former)] : []), unsharedIdOf(root)])];
}

function idOf(name: string): string {
  return `db:${checkName("the project's name", name).replaceAll("#", "%23")}`;
}
