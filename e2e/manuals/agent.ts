import { escalationBuilder } from "@watchbill/testkit";
import { expect } from "vitest";
import { fencesOf } from "./pages.ts";

/** A skill page's `sh` fences, named in order. A fence that is added or removed fails the test. */
export function stepsOf(page, ...names) {
  const scripts = fencesOf(`skills/${page}`, "sh");
  expect(scripts, `the fences of ${page}`).toHaveLength(names.length);
  return Object.fromEntries(names.map((name, index) => [name, scripts[index]]));
}

/** Runs fences as an agent's session does: a fresh shell for each, given the values that it has learned. */
export class Agent {
  constructor(box, pid = process.pid) {
    this.box = box;
    this.values = { CLAUDE_PID: String(pid) };
  }

  start(script, values = {}) {
    return this.box.start("sh", ["-euc", script], { env: { ...this.values, ...values }, input: "" });
  }

  async run(script, values = {}) {
    const result = await this.start(script, values).finished;
    expect(result.exitCode, `${script}\n${result.stdout}${result.stderr}`).toBe(0);
    return result;
  }

  /** Runs a watcher's `next` fence without waiting, and returns its items. */
  async next(script) {
    const result = await this.start(script.replace("540", "0")).finished;
    expect(result.exitCode, result.stderr).toBe(result.json.items?.length > 0 ? 0 : 124);
    return result.json.items;
  }

  async show(id) {
    const queue = this.values.QUEUE ? ["--queue-dir", this.values.QUEUE] : [];
    return (await this.box.run("escalation-queue", ["show", id, ...queue])).json;
  }
}

const record = escalationBuilder(() => ({ category: "risk_identified", level: 2 }));

/** Pending records for a sandbox's file map, each given as its id and whatever is particular to it. */
export function queueFiles(folder, records) {
  return Object.fromEntries(
    Object.entries(records).map(([id, fields]) => [`${folder}/${id}.json`, record(id, fields)]),
  );
}

export const idsOf = (records) => records.map(({ id }) => id);

/** The JSON values that a fence of several commands printed. */
export const valuesOf = ({ lines }) => lines.map((line) => JSON.parse(line));
