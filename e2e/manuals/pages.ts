import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "@watchbill/testkit";
import { marked } from "marked";

const markdownIn = (folder) =>
  readdirSync(join(REPOSITORY, folder), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name));

/** Every page that a user or an agent reads, relative to the repository. */
export const PAGES = ["README.md", "CONTRIBUTING.md", ...["docs", "examples", "skills"].flatMap(markdownIn)];

export const readPage = (page) => readFileSync(join(REPOSITORY, page), "utf8");

/** The page's tokens of the given types, at any depth, in reading order. */
export function tokensOf(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(readPage(page)), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}

export const fencesOf = (page, ...languages) =>
  tokensOf(page, "code")
    .filter(({ lang }) => languages.includes(lang))
    .map(({ text }) => text);

export const inlineCodeOf = (page) => tokensOf(page, "codespan").map(({ text }) => text);
