// One reading of every store. It writes nothing, and a store that fails becomes a shortfall.
import { basename } from "node:path";
import { isRealQueue, openRegistry, type Registry, scanDecisions } from "@watchbill/decision-registry/legacy";
import { messageOf } from "@watchbill/shared/errors";
import { canonicalPath } from "@watchbill/shared/files";
import type { Decision } from "@watchbill/shared/schemas/decision";
import type { Ledger } from "@watchbill/shared/schemas/ledger";
import type { Preparation } from "@watchbill/shared/schemas/preparation";
import type { Shortfall, Sitting } from "../model.ts";
import { existingStores, newestByKey, readPreparations } from "../preparation/store.ts";
import type { Sources } from "../sources.ts";
import { EvidenceReader } from "./evidence.ts";
import { QueueView } from "./queue-view.ts";
import { findScope } from "./scope.ts";

export interface Stores {
  registry: Registry;
  /** In every state, with the project and queue in their normal spelling. */
  decisions: Decision[];
  decisionsAreWhole: boolean;
  views: Map<string, QueueView>;
  projects: Sitting["projects"];
  preparations: Map<string, Preparation>;
  evidence: EvidenceReader;
  shortfalls: Shortfall[];
}

export function registryOf({ decisionsRoot }: Sources): Registry {
  return openRegistry(decisionsRoot === undefined ? undefined : canonicalPath(decisionsRoot));
}

export async function readStores(sources: Sources, ledger: Ledger): Promise<Stores> {
  const registry = registryOf(sources);
  const { spell } = registry;
  const scan = scanDecisions(registry.root);
  const shortfalls: Shortfall[] = scan.unreadable.map((fault) => ({ source: "decision_registry", ...fault }));
  const decisions = scan.decisions.map(({ decision }) => ({
    ...decision,
    project: spell.project(decision.project),
    escalations_dir: spell.queue(decision.escalations_dir),
  }));
  const leads = {
    ofDecisions: decisions.map((decision) => decision.escalations_dir).filter(isRealQueue),
    ofLedger: ledger.entries.flatMap(({ key, state }) =>
      key[0] === "esc" && state !== "done" ? (key[1] ?? []) : [],
    ),
  };
  const { roots, queues } = await findScope(sources.projectRoot, leads, shortfalls);
  const paths = sources.preparation === undefined ? existingStores(roots) : [sources.preparation];
  return {
    registry,
    decisions,
    decisionsAreWhole: scan.unreadable.length === 0,
    views: new Map(queues.map((queue) => [queue.dir, new QueueView(queue, shortfalls)])),
    projects: roots.map((root) => ({ name: spell.project(basename(root)), root })),
    preparations: newestByKey(paths.flatMap((path) => readOrReport(path, shortfalls))),
    evidence: new EvidenceReader(sources, spell.project, shortfalls),
    shortfalls,
  };
}

function readOrReport(path: string, shortfalls: Shortfall[]): Preparation[] {
  try {
    return readPreparations(path);
  } catch (error) {
    shortfalls.push({ source: "preparation", path, reason: messageOf(error) });
    return [];
  }
}
