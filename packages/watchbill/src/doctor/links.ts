import { accessSync, constants, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { WatchbillError } from "@watchbill/shared/errors";
import { isDirectory } from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";
import { readSettings } from "@watchbill/shared/settings";
import { counted, shellQuote } from "@watchbill/shared/text";
import { openContext } from "@watchbill/storage";
import { databaseUrl } from "@watchbill/storage/database-url";
import { bin } from "../../../../package.json";
import { version } from "../../package.json";
import { findOnPath } from "../setup/client.ts";
import type { Planned } from "../setup/clients.ts";
import { withTilde } from "../setup/describe.ts";
import type { Plan } from "../setup/plan.ts";
import { type Check, check, outputOf, SETUP } from "./check.ts";
import { allowThroughHook, askThroughServer } from "./round-trip.ts";

async function checkVersion(path: string): Promise<void> {
  const found = await outputOf([path, "--version"]);
  if (found !== version) throw new Error(`${path} is version ${found}, and this is ${version}`);
}

/** The clients run Watchbill by its full path, so one that is not on the PATH breaks nothing. */
export function checkBinaries(): Promise<Check> {
  return check(
    "Binaries",
    'npm install -g "./$(npm pack -s URL)", with the URL of the repository',
    async () => {
      const names = Object.keys(bin);
      const paths = names.flatMap((name) => findOnPath(name) ?? []);
      await Promise.all(paths.map(checkVersion));
      return `version ${version}, ${paths.length} of ${names.length} on the PATH`;
    },
  );
}

export function checkFleetRoot(): Promise<Check> {
  const root = fleetRoot();
  let nearest = root;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const fix = isDirectory(nearest)
    ? `chmod u+rwx ${shellQuote(nearest)}`
    : `mv ${shellQuote(nearest)} ${shellQuote(`${nearest}.old`)}`;
  return check("Fleet root", `${fix}, or set CLAUDE_FLEET_ROOT and run ${SETUP}`, () => {
    if (!isDirectory(nearest)) throw new Error(`${nearest} is not a folder`);
    accessSync(nearest, constants.R_OK | constants.W_OK | constants.X_OK);
    return withTilde(root);
  });
}

export function checkSettings(): Promise<Check> {
  return check("Settings", `mend or delete ${shellQuote(join(fleetRoot(), "watchbill.json"))}`, () =>
    counted(Object.keys(readSettings()).length, "setting"),
  );
}

/** Empty where questions are kept in files. */
export async function checkDatabase(): Promise<Check[]> {
  const found = await check("Database", "start the database, or correct its address", async () => {
    if (databaseUrl() === undefined) return "";
    const mayRule = await (await openContext()).storage.mayRule();
    return mayRule ? "this host may ask and answer" : "this host may ask, and not answer";
  });
  return found.detail === "" ? [] : [found];
}

/** Running setup again would move the agents, when it is more often the shell that lacks the variable. */
function checkSameRoot({ changes }: Plan): void {
  const theirs = changes
    .flatMap(({ entries }) => entries?.removed ?? [])
    .find(({ path }) => path.at(-1) === "CLAUDE_FLEET_ROOT")?.value;
  if (typeof theirs !== "string") return;
  throw new WatchbillError(
    "other_root",
    `its agents ask in ${theirs}, and this shell looks in ${fleetRoot()}`,
    {
      hint: `export CLAUDE_FLEET_ROOT=${shellQuote(theirs)}, or move the agents with ${SETUP}`,
    },
  );
}

export async function checkClient(planned: Planned): Promise<Check[]> {
  const { name, folder } = planned.client;
  if (planned.failure !== undefined) {
    return [{ link: name, ok: false, detail: planned.failure, fix: planned.hint ?? SETUP }];
  }
  const { plan, obstacles } = planned;
  const launcher = join(folder, planned.client.launcher);
  const setUp = await check(name, SETUP, async () => {
    if (plan.earlier === undefined) throw new Error("it is not set up");
    checkSameRoot(plan);
    // A launcher for another Node or another copy of this version is as good, if it runs.
    const stale = plan.changes.find(({ path }) => path !== launcher);
    if (stale !== undefined) throw new Error(`${withTilde(stale.path)} is not as setup would leave it`);
    await checkVersion(launcher);
    return `server, permissions and hooks in ${withTilde(folder)}${plan.record.unattended ? ", unattended" : ""}`;
  });
  if (!setUp.ok) return [setUp];
  return [
    setUp,
    ...obstacles.map((detail) => ({
      link: name,
      ok: false,
      detail,
      fix: `remove that setting in ${withTilde(folder)}`,
    })),
    await check(`${name} server`, SETUP, () => askThroughServer(launcher)),
    await check(`${name} hooks`, SETUP, () => allowThroughHook(launcher)),
  ];
}
