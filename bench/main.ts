// Runs every case in cases/, or those named as arguments, and exits 1 if a figure is over its limit.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { openTerminal } from "@watchbill/shared/cli/terminal";
import { Sandbox } from "@watchbill/testkit/sandbox";
import type { Case, Figure } from "./measure.ts";

const available = readdirSync(new URL("cases", import.meta.url)).map((file) => file.replace(/\.ts$/, ""));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : available;
const unknown = chosen.find((name) => !available.includes(name));
if (unknown !== undefined) {
  console.error(`No case is named ${unknown}. There are: ${available.join(", ")}.`);
  process.exit(2);
}

const figures: Figure[] = [];
const failed: string[] = [];
for (const name of chosen) {
  console.error(`Measuring ${name}…`);
  const { measure }: { measure: Case } = await import(`./cases/${name}.ts`);
  const box = new Sandbox();
  try {
    figures.push(...(await measure(box)));
  } catch (error) {
    // The other cases' figures are still worth having.
    console.error(error);
    failed.push(name);
  } finally {
    box.dispose();
  }
}

const holds = ({ value, baselineValue, limit = Infinity }: Figure): boolean => value / baselineValue <= limit;
const rows = figures.map((figure) => [
  figure.work,
  `${figure.value.toFixed(1)} ${figure.unit}`,
  figure.baseline,
  `${figure.baselineValue.toFixed(1)} ${figure.unit}`,
  `${(figure.value / figure.baselineValue).toFixed(2)}×`,
  ...(figure.limit === undefined ? ["", ""] : [`${figure.limit}×`, holds(figure) ? "ok" : "MISS"]),
]);
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`);
console.log(openTerminal().table(["Work", "Median", "Baseline", "Median", "Ratio", "Limit", ""], rows));
if (failed.length > 0) console.log(`\nNot measured, after an error: ${failed.join(", ")}`);
process.exitCode = figures.every(holds) && failed.length === 0 ? 0 : 1;
