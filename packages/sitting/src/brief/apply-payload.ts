import type { Payload } from "@watchbill/questions/answers/model";
import type { Sources } from "@watchbill/questions/model";
import { canonicalPath } from "@watchbill/shared/files";
import type { Ruling } from "@watchbill/shared/schemas/ledger";

/** No other tool can both amend a reconciliation record and wake its watcher, so that falls to `apply`. */
export function applyPayload(number: number, { kind }: Ruling, sources: Sources): Payload {
  const { projectRoot, decisionsRoot, sessionsRoot, handover, preparation, ledger } = sources;
  const named = {
    "--ledger": ledger,
    "--project-root": projectRoot,
    "--decisions-root": decisionsRoot,
    "--sessions-root": sessionsRoot,
    "--handover": handover,
    "--preparation": preparation,
  };
  const flags = Object.entries(named).flatMap(([flag, paths = []]) =>
    [paths].flat().flatMap((path) => [flag, canonicalPath(path)]),
  );
  const closes = kind === "carve_out" ? ["--apply-closes"] : [];
  return {
    tool: "cli:prepare_sitting",
    args: [["prepare-sitting", "apply", `${number}`, ...closes, ...flags]],
  };
}
