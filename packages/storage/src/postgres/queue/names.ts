// A queue's id is `db:`, its project's name on every host, and `#prompts` for the private one.
import { basename } from "node:path";
import { checkName } from "@watchbill/shared/limits";
import { checkoutId, crossHostName } from "@watchbill/shared/project/identity";

const PROMPTS = "#prompts";
/** Begins the name of a project with no remote, which is then known only in its one checkout. */
const UNSHARED = "checkout/";

export const isDatabaseId = (id: string): boolean => id.startsWith("db:");
export const isPromptsId = (id: string): boolean => id.endsWith(PROMPTS);
export const promptsIdOf = (queueId: string): string => queueId + PROMPTS;
export const unsharedIdOf = (root: string): string => `db:${UNSHARED}${checkoutId(root)}`;

/** The id of a checkout's queue, and what a person calls its project. */
export function nameProject(root: string, env?: NodeJS.ProcessEnv): { id: string; title: string } {
  const name = crossHostName(root, env);
  if (name === undefined) return { id: unsharedIdOf(root), title: basename(root) };
  return { id: `db:${checkName("the project's name", name).replaceAll("#", "%23")}`, title: basename(name) };
}
