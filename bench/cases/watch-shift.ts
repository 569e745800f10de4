import type { Case, Figure } from "../measure.ts";

const QUESTIONS = 20;
const PREPARATION = [
  "--question",
  "Retry?",
  "--option",
  "Yes",
  "--option",
  "No",
  "--recommend",
  "A",
  "--evidence",
  "It is back",
];

const withinBudget = (work: string, value: number, budget: number, unit: string): Figure => ({
  work,
  value,
  baseline: "its budget",
  baselineValue: budget,
  unit,
  limit: 1,
});

export const measure: Case = async (box) => {
  let [calls, bytes] = [0, 0];
  const shift = async (...args: string[]): Promise<{ id: string }[]> => {
    const { exitCode, stdout, stderr, json } = await box.run("watch-shift", [...args, "--slug", "bench"]);
    if (exitCode !== 0 && exitCode !== 124) throw new Error(`watch-shift ${args[0]} failed: ${stderr}`);
    calls += 1;
    bytes += Buffer.byteLength(stdout + stderr);
    return json.items ?? [];
  };
  await shift("start");
  [calls, bytes] = [0, 0];
  await shift("next", "--timeout", "0.1");
  const idle = bytes;

  [calls, bytes] = [0, 0];
  for (let number = 0; number < QUESTIONS; number++) {
    const question = `Is upload ${number} worth another try?`;
    await box.run("escalation-queue", ["ask", question]);
    bytes -= question.length;
    for (const { id } of await shift("next")) await shift("prepare", id, ...PREPARATION);
  }
  return [
    withinBudget("A watcher's calls for each question", calls / QUESTIONS, 3, "calls"),
    withinBudget("What it reads for each, beyond the question's own text", bytes / QUESTIONS, 2000, "bytes"),
    withinBudget("What it reads for an idle slice", idle, 200, "bytes"),
  ];
};
