import { warn } from "@watchbill/shared/cli";
import { isDirectory } from "@watchbill/shared/files";
import type { Ledger, LedgerEntry } from "@watchbill/shared/schemas/ledger";
import { resolutionOf } from "../answers/wording.ts";
import { keyText } from "../keys.ts";
import { renumber } from "../ledger/numbering.ts";
import { type Peer, readPeers } from "../ledger/peers.ts";
import type { DoneItem, Item, Sitting, StandingItem } from "../model.ts";
import type { Sources } from "../sources.ts";
import { assess } from "./assess.ts";
import { glossary } from "./glossary.ts";
import { findQuestions } from "./questions.ts";
import { readStores, type Stores } from "./stores.ts";

export interface Gathering {
  sources: Sources;
  ledger: Ledger;
  ledgerPath: string;
  now: number;
  applyCloses: boolean;
}

/** Reads the stores and numbers what is open. The ledger in the result has not been saved. */
export async function gather(gathering: Gathering): Promise<{ sitting: Sitting; peers: Peer[] }> {
  const { sources, ledgerPath, now, applyCloses } = gathering;
  const stores = await readStores(sources, gathering.ledger);
  const only = sources.project === undefined ? undefined : stores.registry.spell.project(sources.project);
  const isWanted = (project: string | undefined): boolean => only === undefined || project === only;
  const { found: all, awaitingClose, covered } = findQuestions(stores, now);
  const found = all.filter(({ question }) => isWanted(question.project));

  const names = [
    ...stores.projects.map(({ name }) => name),
    ...stores.decisions.map(({ project }) => project),
  ];
  if (only !== undefined && !names.includes(only)) warn(`no known project is called ${only}`);

  const { projectOf, isInSight } = locator(stores, covered);
  const hasLeft = (key: readonly string[]): boolean => isWanted(projectOf(key)) && isInSight(key);
  const peers = readPeers(
    ledgerPath,
    gathering.ledger,
    stores.projects.map(({ root }) => root),
  );
  const ledger = renumber(
    gathering.ledger,
    { open: found.map(({ question }) => question), hasLeft },
    peers,
    now,
  );

  for (const root of new Set(found.map(({ question }) => question.projectRoot)))
    await stores.evidence.load(root);
  const namesSources = [sources.sessionsRoot, sources.handover, sources.preparation].some(Boolean);
  const byKey = new Map(found.map((one) => [keyText(one.question.key), one]));
  const items = ledger.entries.flatMap((entry) => {
    const one = byKey.get(keyText(entry.key));
    return one
      ? assess(one, entry, stores.evidence.at(one.question), { now, applyCloses, namesSources })
      : [];
  });

  const sitting: Sitting = {
    generatedAt: now,
    numbered: items.filter(({ bucket }) => bucket === "live" || bucket === "report_only"),
    standing: items.filter(isStanding),
    closeable: items.filter(({ bucket }) => bucket === "closeable"),
    undone: [],
    done: ledger.entries
      .filter(({ state, key }) => state === "done" && isWanted(projectOf(key)))
      .map(doneItem),
    awaitingClose: awaitingClose.filter(({ project }) => isWanted(project)),
    shortfalls: stores.shortfalls,
    queuesScanned: [...stores.views.keys()],
    projects: stores.projects,
    preparations: [...stores.preparations.values()],
    gloss: glossary(items, stores),
    ledger,
    ledgerPath,
  };
  return { sitting, peers };
}

interface Locator {
  projectOf: (key: readonly string[]) => string | undefined;
  /** Whether this reading would have listed the item, were it open. */
  isInSight: (key: readonly string[]) => boolean;
}

function locator({ views, decisions, decisionsAreWhole }: Stores, covered: ReadonlySet<string>): Locator {
  const projects = new Map(decisions.map(({ id, project }) => [id, project]));
  return {
    projectOf: ([kind, place = ""]) =>
      kind === "esc" ? views.get(place)?.queue.project : projects.get(place),
    isInSight: ([kind, place = "", id = ""]) => {
      if (kind !== "esc")
        return kind === "decision" && !covered.has(place) && (decisionsAreWhole || projects.has(place));
      const view = views.get(place);
      return view ? !view.hides(id) && !view.isPendingMember(id) : !isDirectory(place);
    },
  };
}

function isStanding(item: Item): item is StandingItem {
  return item.bucket === "standing";
}

function doneItem({ number, key, title = "", done_at, answer }: LedgerEntry): DoneItem {
  const id = key.at(-1) ?? "";
  return {
    number,
    key,
    id,
    escalationId: key[0] === "esc" ? id : null,
    decisionId: key[0] === "esc" ? (answer?.subject.decision_id ?? null) : id,
    title,
    doneAt: done_at ?? "",
    answer: answer?.applied_at ? resolutionOf(answer) : "",
  };
}
