import { lines, type Outcome } from "@watchbill/shared/cli";
import { EXIT } from "@watchbill/shared/errors";
import { oneLine } from "@watchbill/shared/text";
import { type Check, check } from "../doctor/check.ts";
import { checkBinaries, checkClient, checkDatabase, checkFleetRoot, checkSettings } from "../doctor/links.ts";
import { askThroughServer } from "../doctor/round-trip.ts";
import { planClients } from "../setup/clients.ts";

export async function run(): Promise<Outcome> {
  const clients = planClients();
  const found = await Promise.all([
    checkBinaries(),
    checkFleetRoot(),
    checkSettings(),
    checkDatabase(),
    ...clients.map(checkClient),
    clients.length > 0
      ? []
      : check("Server", "install Watchbill again", () => askThroughServer(process.argv[1] ?? "")),
  ]);
  const checks = found.flat();
  const ok = checks.every((each) => each.ok);
  return { output: lines(checks.flatMap(describe), { ok, checks }), exitCode: ok ? EXIT.done : EXIT.failed };
}

function describe({ link, ok, detail, fix }: Check): string[] {
  const finding = `${ok ? "ok    " : "BROKEN"}  ${link}: ${oneLine(detail)}`;
  return fix === null ? [finding] : [finding, `        To mend it: ${fix}`];
}
