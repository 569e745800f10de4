import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { alternate, type Case, timeCommand } from "../measure.ts";

const OPEN_DECISIONS = 1000;
const ARCHIVED = 100_000;
const DAYS = 25;

const escalation = (id: string, status: string): string =>
  JSON.stringify({
    id,
    task_id: "7",
    agent_role: "coder",
    severity: "info",
    category: "risk",
    summary: "?",
    status,
  });

export const measure: Case = async (box) => {
  const queue = box.path("data/escalations");
  const archive = join(queue, "archive");
  for (let day = 1; day <= DAYS; day++) {
    const folder = join(archive, `2026-03-${String(day).padStart(2, "0")}`);
    mkdirSync(folder, { recursive: true });
    for (let number = 1; number <= ARCHIVED / DAYS; number++) {
      const id = `esc-day${day}-${number}`;
      writeFileSync(join(folder, `${id}.json`), escalation(id, "resolved"));
    }
  }
  for (let number = 1; number <= OPEN_DECISIONS; number++) {
    const id = `esc-7-${number}`;
    const decision = {
      id: `shop-${id}`,
      project: "shop",
      text: "Ship it?",
      filed_at: "2026-03-02T09:15:00+00:00",
    };
    box.write(
      { [`decisions/shop-${id}.json`]: { ...decision, escalation_id: id, escalations_dir: queue } },
      box.fleet,
    );
    // Half are still pending. The rest have been pruned, and so are looked for in the whole archive.
    if (number % 2 === 0) writeFileSync(join(queue, `${id}.json`), escalation(id, "pending"));
  }

  const reap = ["reap-decisions", "--project", "shop", "--escalations-dir", queue];
  // The verb exits 0 even after a fault, which would be fast.
  const trial = await box.run("decision-registry", reap);
  if (trial.stdout || trial.stderr) throw new Error(`the reap was not quiet: ${trial.stdout}${trial.stderr}`);
  const [value, baselineValue] = await alternate(
    () => timeCommand(box, ["decision-registry", ...reap]),
    () => timeCommand(box, ["find", archive]),
    11,
  );
  const work = "reap-decisions: 1,000 open, 100,000 archived";
  return [{ work, value, baseline: "find over the archive", baselineValue, unit: "ms", limit: 4 }];
};
