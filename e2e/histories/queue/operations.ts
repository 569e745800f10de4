// The verbs of a history: how each is called, and what its output acknowledges.

import type { Dice } from "../dice.ts";
import { command, type Json, type Operation } from "../operation.ts";
import { LEASE } from "../store.ts";
import type { Acknowledgement, Model } from "./model.ts";

export interface QueueOperation extends Operation {
  acknowledged?: (output: Json) => Acknowledgement[];
  /** Whose lease it gives up, even if it is then killed. */
  releases?: string;
  /** The pins that it knowingly closes. */
  waives?: string[];
}

export interface Scene {
  dice: Dice;
  model: Model;
  queue: string;
  /** The escalation that this burst fights over. */
  id: string;
  /** A word that no other operation has, by which its writes are recognised. */
  word: string;
}

// The kernel says whether another command is running: this lock is not the product's.
const REPORT_COMPANY = `flock -n running sleep 0.05 && alone=true || alone=false
  printf '{"token":%s,"isAlone":%s}' $WATCHBILL_LEASE_TOKEN $alone`;

const holderIn = (model: Model): string => model.stored.leaseHolder ?? "nobody";

function answersIn({ results }: Json): Acknowledgement[] {
  return results.flatMap(({ id, status, message }: Json) =>
    status.endsWith("applied") ? { kind: "answered", id, text: message } : [],
  );
}

export const VERBS = {
  claim: ({ word: slug }) => ({
    argv: command(`lease-cli lease-claim --name ${LEASE} --slug ${slug} --pid 0`),
    steps: 6,
    // `proceed` sends the caller ahead as well.
    acknowledged: ({ decision }) => (decision === "stand-down" ? [] : [{ kind: "holds", slug }]),
  }),
  heartbeat: ({ model }) => {
    const slug = holderIn(model);
    return {
      argv: command(`lease-cli lease-heartbeat --name ${LEASE} --slug ${slug}`),
      steps: 2,
      acknowledged: ({ result }) => (result === "applied" ? [{ kind: "holds", slug }] : []),
    };
  },
  release: ({ model }) => ({
    argv: command(`lease-cli lease-release --name ${LEASE} --slug ${holderIn(model)}`),
    steps: 3,
    releases: holderIn(model),
  }),
  "reap leases": () => ({ argv: command("lease-cli lease-reap"), steps: 3 }),
  run: () => ({
    argv: [...command("lease-cli lease-run --name nightly"), "--", "sh", "-c", REPORT_COMPANY],
    alone: true,
    steps: 10,
    acknowledged: ({ token, isAlone }) => [{ kind: "ran", token, isAlone }],
  }),

  file: ({ dice, word }) => ({
    argv: command(
      `escalation-queue file --task-id 7 --agent-role coder --category question --summary ${word}` +
        (dice.chance(0.25) ? " --dedupe-fingerprint flaky" : ""),
    ),
    steps: 8,
    acknowledged: ({ id, child_id }) => [
      child_id ? { kind: "issued", id: child_id } : { kind: "issued", id, summary: word },
    ],
  }),
  promote: ({ dice, id: member, word }) => ({
    argv: command(
      `escalation-queue promote --task-id 7 --agent-role watcher --member-ids ${member} --summary ${word}` +
        ` --root-cause ${dice.pick(["disk", "network"])} --severity blocking`,
    ),
    steps: 8,
    acknowledged: ({ id, status, members }) => [
      { kind: "clustered", id, members: member === id ? members : [member, ...members] },
      ...(status === "created" ? [{ kind: "issued", id, summary: word } as const] : []),
    ],
  }),
  pin: ({ id, word }) => ({
    argv: command(`escalation-queue pin ${id} --declared-by ${word}`),
    steps: 4,
    acknowledged: () => [{ kind: "pinned", id, by: word }],
  }),
  park: ({ id }) => ({
    argv: command(`decision-registry park ${id}`),
    steps: 16,
    acknowledged: ({ decision_id }) => [{ kind: "parked", id, decision: decision_id }],
  }),
  resolve: ({ dice, model, id, word }) => {
    // Half the time it is the cluster that is closed, under the feet of those who work on its member.
    const cluster = model.stored.escalations.findLast(({ members }) => members.includes(id));
    const target = cluster && dice.chance(0.5) ? cluster.id : id;
    const action = dice.pick(["resume", "resume", "restart", "abandon", "park"]);
    const pins = model.stored.escalations.filter(
      ({ status, pin_declared_by }) => status === "pending" && pin_declared_by.length > 0,
    );
    const waives = dice.chance(0.4) ? pins.map((pin) => pin.id) : [];
    return {
      argv: command(
        `escalation-queue resolve ${target} --resolution ${word} --action ${action}` +
          waives.map((pin) => ` --acknowledge-declared-pins ${pin}`).join(""),
      ),
      steps: 10,
      waives,
      acknowledged: () => (action === "park" ? [] : [{ kind: "answered", id: target, text: word }]),
    };
  },
  prune: () => ({ argv: command("escalation-queue prune --apply"), steps: 4 }),
  reap: ({ queue }) => ({
    argv: command(`decision-registry reap-decisions --project shop --escalations-dir ${queue}`),
    steps: 4,
    acknowledged: (rows) => rows.map(({ id, state }: Json) => ({ kind: "reaped", decision: id, state })),
  }),

  brief: (): QueueOperation => ({
    argv: command("prepare-sitting brief"),
    steps: 4,
    acknowledged: ({ live, standing }) =>
      [...live, ...standing].map(({ key, number }) => ({ kind: "numbered", id: key.at(-1), number })),
  }),
  answer: ({ model, id, word }) => ({
    argv: command(`prepare-sitting answer ${model.numberOf(id) ?? 1}=:${word}`),
    steps: 30,
    acknowledged: answersIn,
  }),
  "record an answer": ({ model, id, word }) => ({
    argv: command(`prepare-sitting resolve-answers --answer ${model.numberOf(id) ?? 1}=:${word}`),
    steps: 4,
  }),
  apply: () => ({ argv: command("prepare-sitting apply"), steps: 24, acknowledged: answersIn }),
} satisfies Record<string, (scene: Scene) => QueueOperation>;

export type Verb = keyof typeof VERBS;
