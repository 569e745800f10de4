import { readFileSync } from "node:fs";
import { code, page, table } from "./markdown.ts";
import { VARIABLES } from "./variables.ts";

const TYPES: Record<string, string> = { string: "text", boolean: "true or false", record: "object" };

export function settingsPage(schemaFile: string): string {
  const keys = readFileSync(schemaFile, "utf8").matchAll(
    /(?:\/\*\* (.*) \*\/\s+)?(\w+): z\.optional\(z\.(\w+)/g,
  );
  const settings = [...keys].map(([, meaning, key = "", type = ""]) => {
    if (meaning === undefined) throw new Error(`the setting ${key} needs a one-line comment`);
    return [code(key), TYPES[type] ?? type, meaning];
  });
  const variables = Object.entries(VARIABLES).map(([names, meaning]) => [
    names.split(" ").map(code).join(", "),
    meaning,
  ]);
  return page(
    "Settings",
    "Settings are optional, and go in `watchbill.json` in the fleet root. An unknown key gives a warning.",
    table(["Key", "Value", "Meaning"], settings),
    "## Environment variables",
    "A flag wins over its variable. Those of `admission` are [listed with its flags](admission.md#walk).",
    table(["Variable", "Meaning"], variables),
  );
}
