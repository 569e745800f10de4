// Clients submit prompts of their own: task notifications, and messages from teammates, subagents, channels
// and other sessions. Each comes in a tag, sometimes after a line of introduction.

/** These come with what a person has typed or pasted. */
const BESIDE_A_PERSONS_TEXT = /<(system-reminder|ide_\w+|pasted_content)\b[^>]*>.*?(<\/\1\b[^>]*>|$)/gs;
const A_PERSONS_COMMAND = /^<(command-(name|message)|bash-input)>/;
/** No HTML element has a hyphen or underscore in its name. */
const WRAPPER = /^\s*<([a-z]+[-_][\w-]+|channel|teammate|tick|event)(\s[^>]*)?>/im;
const WHOLLY_WRAPPED = /^<([\w-]+)(\s[^>]*)?>.*<\/\1>$/s;

/** In doubt it is not: a watcher then waits for the next prompt to learn that its operator is back. */
export function isTypedByPerson(prompt: string): boolean {
  const text = prompt.replace(BESIDE_A_PERSONS_TEXT, "").trim();
  if (text === "") return /^\s*<pasted_content\b/.test(prompt);
  if (/<(task-notification|[\w-]+-message)\b/.test(text)) return A_PERSONS_COMMAND.test(text);
  return A_PERSONS_COMMAND.test(text) || !(WRAPPER.test(text) || WHOLLY_WRAPPED.test(text));
}
