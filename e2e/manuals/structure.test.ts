import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { REPOSITORY } from "@watchbill/testkit";
import Slugger from "github-slugger";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { PAGES, readPage, tokensOf } from "./pages.ts";

const SKILLS = readdirSync(join(REPOSITORY, "skills")).filter((name) => !name.startsWith("."));

/** Claude Code accepts more, but other agents reject a skill that has them. */
const PORTABLE_KEYS = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];

function linksOf(page) {
  return tokensOf(page, "link", "image")
    .filter(({ href }) => !URL.canParse(href))
    .map(({ href }) => {
      const [path, anchor] = href.split("#");
      return { href, anchor, target: path === "" ? page : join(dirname(page), decodeURI(path)) };
    });
}

function anchorsOf(page) {
  const slugger = new Slugger();
  return tokensOf(page, "heading").map(({ tokens }) => slugger.slug(tokens.map(({ text }) => text).join("")));
}

function resolves({ target, anchor }) {
  if (!existsSync(join(REPOSITORY, target))) return false;
  return anchor === undefined || !target.endsWith(".md") || anchorsOf(target).includes(anchor);
}

test.each(PAGES)("the links in %s resolve", (page) => {
  expect(linksOf(page).filter((link) => !resolves(link))).toEqual([]);
});

test.each(SKILLS)("the skill %s is short, and has valid frontmatter", (name) => {
  const text = readPage(`skills/${name}/SKILL.md`);
  expect(text.match(/\S+/g).length).toBeLessThan(1500);
  const frontmatter = parse(text.match(/^---\n(.*?)\n---\n/s)[1]);
  expect(name).toMatch(/^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/);
  expect(frontmatter).toMatchObject({ name, description: expect.stringMatching(/^.{1,1024}$/s) });
  expect(frontmatter.compatibility ?? "").toMatch(/^.{0,500}$/s);
  expect(PORTABLE_KEYS).toEqual(expect.arrayContaining(Object.keys(frontmatter)));
  expect(text).toContain("`.claude/watchbill.md`");
});

test.each(SKILLS)("the skill %s links to each of its files, and to nothing outside the skills", (name) => {
  const main = `skills/${name}/SKILL.md`;
  const pages = PAGES.filter((page) => dirname(page) === dirname(main));
  expect([main, ...linksOf(main).map(({ target }) => target)]).toEqual(expect.arrayContaining(pages));
  expect(pages.flatMap(linksOf).filter(({ target }) => !target.startsWith("skills/"))).toEqual([]);
});
