// Is someone already dealing with this question? Six probes look, and each says what it saw.
import { isJsonObject } from "@watchbill/shared/json";
import { isTerminalStatus, type Task } from "@watchbill/shared/tasks-db";
import type { Probe } from "../model.ts";
import { citedEscalations } from "./citations.ts";

/** A source that could not be searched. `absent` means that it does not exist at all. */
export interface Unavailable {
  unavailable: string;
  absent: boolean;
}

export interface SessionFacts {
  slug: string;
  status: string;
  /** Folded, or empty. */
  project: string;
  startedAt: number | undefined;
  ended: boolean;
  outcome: () => string | undefined;
}

export interface Sessions {
  byEscalation: Map<string, SessionFacts[]>;
  unblocksByTask: Map<string, SessionFacts[]>;
}

export interface Tasks {
  byId: Map<string, Task>;
  /** In id order. */
  byOrigin: Map<string, Task[]>;
}

/** The handover's paragraphs, under each escalation id and each `task N` that they cite. */
export interface Handover {
  byCitation: Map<string, string[]>;
}

export interface Evidence {
  sessions: Sessions | Unavailable;
  tasks: Tasks | Unavailable;
  /** It only ever mentions, so an answer goes without it. */
  handover?: Handover | Unavailable;
}

export interface Subject {
  escalationId: string;
  taskId: string;
  project: string;
  filedAt: number | undefined;
  /** The running session that a watcher started for it. */
  session?: string;
}

type Finding = Omit<Probe, "probe">;

const EMPTY: Finding = { result: "empty", evidence: "" };
const RULING_KEYS = ["x_ruling", "x_operator_ruling", "x_ruled_by"] as const;

export function probeOwnership(subject: Subject, { sessions, tasks, handover }: Evidence): Probe[] {
  const run = <Source extends object>(
    probe: string,
    source: Source | Unavailable,
    look: (subject: Subject, source: Source) => Finding,
  ): Probe =>
    "unavailable" in source
      ? { probe, result: "unavailable", evidence: source.unavailable, absent: source.absent }
      : { probe, ...look(subject, source) };
  return [
    subject.session === undefined
      ? run("spawned_session", sessions, spawnedSession)
      : { probe: "spawned_session", ...ownedBySession(subject.session, "running") },
    run("unblock_run", sessions, unblockRun),
    run("coalesce_fold", tasks, coalesceFold),
    run("task_ruling", tasks, taskRuling),
    run("spawned_followup", tasks, spawnedFollowup),
    ...(handover ? [run("handover", handover, handoverMention)] : []),
  ];
}

function spawnedSession({ escalationId, project }: Subject, { byEscalation }: Sessions): Finding {
  return judge(byEscalation.get(escalationId)?.filter((it) => it.project === "" || it.project === project));
}

function unblockRun({ taskId, project, filedAt }: Subject, { unblocksByTask }: Sessions): Finding {
  const isSinceFiling = ({ startedAt }: SessionFacts): boolean =>
    startedAt !== undefined && filedAt !== undefined && startedAt >= filedAt;
  return judge(unblocksByTask.get(taskId)?.filter((it) => it.project === project && isSinceFiling(it)));
}

function judge(sessions: readonly SessionFacts[] = []): Finding {
  const findings = sessions.map(({ slug, status, ended, outcome }): Finding => {
    const owner = `session ${slug}`;
    if (!ended) return ownedBySession(slug, status);
    const said = outcome();
    const evidence = `${owner} has ended (${status}), ${said ? `outcome ${said}` : "with no outcome"}`;
    const finished = said === "done" || said === "handed-off";
    return finished ? { result: "owns", owner, evidence } : { result: "mentions", evidence };
  });
  return findings.find(({ result }) => result === "owns") ?? findings.at(-1) ?? EMPTY;
}

function ownedBySession(name: string, status: string): Finding {
  return { result: "owns", owner: `session ${name}`, evidence: `session ${name} is ${status}` };
}

function ownedByTask(id: string, evidence: string): Finding {
  return { result: "owns", owner: `task ${id}`, ownerTask: id, evidence };
}

function coalesceFold({ taskId }: Subject, { byId }: Tasks): Finding {
  const target = idText(byId.get(taskId)?.metadata.x_coalesced_into);
  return target === "" ? EMPTY : ownedByTask(target, `task ${taskId} was folded into task ${target}`);
}

function taskRuling({ taskId, escalationId }: Subject, { byId }: Tasks): Finding {
  const metadata = byId.get(taskId)?.metadata ?? {};
  const rulings = RULING_KEYS.filter((key) => !isBlank(metadata[key])).map((key) => {
    const value = metadata[key];
    const text = typeof value === "string" ? value : JSON.stringify(value);
    const about =
      isJsonObject(value) && idText(value.esc_id) ? [idText(value.esc_id)] : citedEscalations(text);
    return { about, evidence: `task ${taskId} has ${key}: ${text}` };
  });
  // `x_ruled_by` names no escalation, so it is about whichever one the keys beside it name.
  const named = rulings.find(({ about }) => about.includes(escalationId));
  const other = rulings.find(({ about }) => about.length > 0);
  if (named === undefined && other !== undefined) return { result: "mentions", evidence: other.evidence };
  const ruling = named ?? rulings[0];
  return ruling === undefined ? EMPTY : ownedByTask(taskId, ruling.evidence);
}

function spawnedFollowup({ escalationId }: Subject, { byOrigin }: Tasks): Finding {
  const task = byOrigin.get(escalationId)?.findLast(({ status }) => !isTerminalStatus(status));
  return task ? ownedByTask(task.id, `task ${task.id} (${task.status}) follows it up: ${task.title}`) : EMPTY;
}

function handoverMention({ escalationId, taskId }: Subject, { byCitation }: Handover): Finding {
  const blocks = new Set([escalationId, `task ${taskId}`].flatMap((cited) => byCitation.get(cited) ?? []));
  return blocks.size === 0 ? EMPTY : { result: "mentions", evidence: [...blocks].join("\n\n") };
}

/** Other programs store an id as text or as a number. */
export function idText(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
}

function isBlank(value: unknown): boolean {
  if (typeof value === "string") return value.trim() === "";
  return !value || (typeof value === "object" && Object.keys(value).length === 0);
}
