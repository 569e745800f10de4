import { sameName } from "@watchbill/github/shapes";
import { UsageError } from "@watchbill/shared/errors";
import { counted } from "@watchbill/shared/text";
import { Duties, MENTION, nothing, type Ruling } from "./duties.ts";
import type { RouteOptions } from "./options.ts";
import type { Wake } from "./rules/wake.ts";
import { type State, slotsOf, whyNoSlot } from "./state.ts";
import type { Tracker } from "./tracker.ts";
import { everyTurn, type Turn } from "./turn.ts";
import { type Walk, walk } from "./walk.ts";

export interface Routed extends Ruling, Turn {
  wake: string;
  walk?: Walk;
}

/** A wake only says where to look. What to do comes from the state as it is now. */
export async function route(
  tracker: Tracker,
  wake: Wake,
  options: RouteOptions,
  now: number,
): Promise<Routed> {
  const state = await tracker.state();
  const duties = new Duties(tracker, state, options.designGate);
  const ruling = await rule(tracker, state, duties, wake, options);
  const turn = await everyTurn(tracker, state, duties, options, now);
  const walked = ruling.action === "walk" ? await walk(tracker, options, now) : undefined;
  return { wake: wake.kind, ...ruling, ...turn, walk: walked };
}

function rule(
  tracker: Tracker,
  state: State,
  duties: Duties,
  wake: Wake,
  options: RouteOptions,
): Ruling | Promise<Ruling> {
  const { kind, subject, id, role } = wake;
  const key = subject === undefined ? undefined : tracker.keyOf(subject);
  const foreign = nothing(`${subject} is not part of ${tracker.project}`);
  const onIssue = (check: (key: string) => Ruling | Promise<Ruling>): Ruling | Promise<Ruling> => {
    if (subject === undefined) throw new UsageError(`expected "${kind} on KEY", but the wake names no issue`);
    return key === undefined ? foreign : check(key);
  };
  const slots = slotsOf(state);
  const { free } = slots;
  const fill: Ruling =
    free > 0
      ? { action: "walk", reason: counted(free, "slot is free", "slots are free") }
      : nothing(slots.paused ? whyNoSlot(slots) : "no slot is free");

  switch (kind) {
    case "triage":
      return onIssue((key) => duties.triage(key));
    case "slot-free":
    case "todo":
      return subject === undefined || key !== undefined ? fill : foreign;
    case "tick":
      return subject === undefined || sameName(subject, tracker.project) ? fill : foreign;
    case "held":
      return onIssue((key) => duties.hold(key));
    case "worker-died":
      if (role !== undefined && role !== "architect")
        return nothing(`a failed ${role} is its architect's to handle`);
      return onIssue((key) => duties.failedArchitect(key));
    case "escalation":
      return onIssue((key) => duties.escalation(key, id));
    case "mention":
      return key === undefined ? MENTION : duties.mention(key, id);
    default:
      return { key, ...ruleWithoutState(wake, options) };
  }
}

/** What the wake alone calls for, which holds even when nothing can be read. */
export function ruleWithoutState({ kind, channel }: Wake, { slackChannel = [] }: RouteOptions): Ruling {
  switch (kind) {
    case "triage":
    case "slot-free":
    case "todo":
    case "tick":
    case "held":
    case "worker-died":
    case "escalation":
      return { action: "unreadable", reason: "it depends on the state" };
    case "mention":
      return MENTION;
    case "slack-mention":
      return channel !== undefined && slackChannel.includes(channel)
        ? { action: "answer", reason: "answer in its thread" }
        : nothing("its channel is not one given by --slack-channel");
    case "message":
      return { action: "answer-first", reason: "a person's direct message comes before all else" };
    default:
      return { action: "judge", reason: `there is no rule for a wake of kind ${kind}` };
  }
}
