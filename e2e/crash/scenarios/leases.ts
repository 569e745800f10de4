import { join } from "node:path";
import { HOUR } from "@watchbill/shared/time";
import type { Sandbox } from "@watchbill/testkit";
import { type Command, prints, type Scenario } from "../scenario.ts";
import { backdate } from "../state.ts";
import { DEAD, THEN } from "./records.ts";

const CLAIM = `lease-cli lease-claim --name watcher --slug me --pid ${process.pid}`;
const housekeeping: Command = { argv: ["lease-cli", "lease-reap"] };

function oldLease(slug: string, pid: number, name: string = "watcher"): (box: Sandbox) => void {
  return (box) => {
    const path = join(box.fleet, "leases", `${name}.lease`);
    box.write({ [path]: { session_slug: slug, pid, start_ts: THEN } });
    backdate(path, 3 * HOUR);
  };
}

export const LEASES: Scenario[] = [
  { title: "claim a free lease", command: CLAIM, claimsSuccess: prints(/=acquired/), housekeeping },
  {
    title: "take over a stale lease",
    command: CLAIM,
    arrange: oldLease("gone", DEAD),
    claimsSuccess: prints(/=acquired/),
    recreates: "watcher.lease",
    housekeeping,
  },
  {
    title: "revive a stale lease with a heartbeat",
    command: "lease-cli lease-heartbeat --name watcher --slug me",
    arrange: oldLease("me", DEAD),
    claimsSuccess: prints(/=applied/),
    housekeeping,
  },
  {
    title: "release",
    command: "lease-cli lease-release --name watcher --slug me",
    arrange: oldLease("me", process.pid),
    claimsSuccess: prints(/=applied/),
    alreadyDone: /=absent/,
    housekeeping,
  },
  {
    title: "hold a lease while a command runs",
    command: "lease-cli lease-run --name nightly -- true",
    claimsSuccess: ({ exitCode, stderr }) => exitCode === 0 && !stderr.includes("cannot release"),
    housekeeping,
  },
  {
    title: "reap one lease and keep another",
    command: "lease-cli lease-reap --json",
    arrange: (box) => {
      oldLease("gone", DEAD)(box);
      oldLease("me", process.pid, "held")(box);
    },
    claimsSuccess: prints(/"watcher"/),
    alreadyDone: /^\{"reaped":\[\]\}\n$/,
    housekeeping,
  },
];
