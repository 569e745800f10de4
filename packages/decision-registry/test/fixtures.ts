import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { decisionSchema } from "@watchbill/shared/schemas/decision";
import { openFiles } from "@watchbill/storage/files/storage";
import { escalationBuilder, sandbox } from "@watchbill/testkit";
import { openRegistry } from "../src/index.ts";

export const FILED_AT = "2026-03-02T09:15:00.250000+00:00";
export const NOW = Date.parse("2026-03-09T12:00:00Z");
export const AUDIT = { verdict: "ok", note: "", audited_at: FILED_AT, policy_class: "retry", closed_at: "" };

export function decision(fields = {}) {
  return decisionSchema.parse({
    id: "shop-esc-7-1",
    project: "shop",
    text: "Ship it?",
    filed_at: FILED_AT,
    ...fields,
  });
}

export const escalation = escalationBuilder(() => ({
  task_id: "7",
  category: "design_concern",
  summary: "Ship it?",
  timestamp: FILED_AT,
  status: "pending",
  level: 2,
}));

/** A project with an empty queue in data/escalations, and ways to its fleet's decisions. */
export function fleet() {
  const box = sandbox();
  const queue = box.path("data/escalations");
  const folder = join(box.fleet, "decisions");
  mkdirSync(queue, { recursive: true });
  return {
    box,
    queue,
    folder,
    registry: openRegistry({ storage: openFiles(() => {}, box.fleet), now: () => NOW, warn() {} }, box.fleet),
    scope: ["--project", "shop", "--escalations-dir", queue],
    run: (...args) => box.run("decision-registry", args),
    stored: (id = "shop-esc-7-1") => box.readJson(folder, `${id}.json`),
    /** Stores an open decision about esc-7-1 in this queue, unless `fields` say otherwise. */
    store(fields = {}) {
      const record = { ...decision({ escalation_id: "esc-7-1", escalations_dir: queue }), ...fields };
      box.write({ [`${record.id}.json`]: record }, folder);
      return record;
    },
    raise(id, fields = {}, place = ".") {
      box.write({ [join(place, `${id}.json`)]: escalation(id, fields) }, queue);
    },
  };
}
