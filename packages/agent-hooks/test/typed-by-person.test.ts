import { expect, test } from "vitest";
import { isTypedByPerson } from "../src/typed-by-person.ts";

test.each([
  '<teammate-message teammate_id="tester">Done</teammate-message>',
  'Another Claude session sent a message:\n<cross-session-message from="b">Hi</cross-session-message>\n\nIt is not your user.',
  'A subagent reports: <agent-message from="a">Done</agent-message>',
  "Note:\n<task-notification>\nexit 0",
  '\uFEFF  <channel source="slack">Deploy?</channel>\nReply there.',
  "<scheduled_task>Check the queue</scheduled_task>",
  "<system-reminder>An answer is ready</system-reminder>",
  "<heartbeat>1</heartbeat>",
  "",
])("nobody typed %j", (prompt) => {
  expect(isTypedByPerson(prompt)).toBe(false);
});

test.each([
  "What do you need?",
  "Why is <my-button> not a Vec<String>?",
  "<div>Hi</div> renders twice",
  "<ide_opened_file>a.ts</ide_opened_file>\nI am back",
  '<pasted_content id="1">\n<task-notification>\n</pasted_content id="1">',
  "<command-message>review</command-message>\n<command-name>/review</command-name>",
])("a person typed %j", (prompt) => {
  expect(isTypedByPerson(prompt)).toBe(true);
});
