// A client's own stops are records in a private queue. These are the rules that set them apart.

const KINDS = ["permission", "plan", "question"] as const;

/** A tool that wants permission, a plan that wants approval, or one question of `AskUserQuestion`. */
export type PromptKind = (typeof KINDS)[number];

/** The option that allows a tool or approves a plan. Every other answer denies. */
export const ALLOW_LABEL = "A";

export const promptCategory = (kind: PromptKind): string => `prompt_${kind}`;

/** Anyone can file under any category, so only a record in a private queue is a prompt. */
export function promptKindOf(queueKind: string, record: { category: string }): PromptKind | undefined {
  return queueKind === "prompts" ? KINDS.find((kind) => promptCategory(kind) === record.category) : undefined;
}

export const isApproval = (kind: PromptKind | undefined): boolean => kind === "permission" || kind === "plan";

export interface PromptAnswer {
  kind: PromptKind;
  /** The labels of the chosen options. */
  labels: readonly string[];
  surface: string;
  /** Whether the process that answers runs inside an agent's session. */
  inAgentSession: boolean;
  /** Whether the hook that asked still waits. */
  waiting: boolean;
}

/** Where a person has seen the whole prompt. */
const PERSONAL_SURFACES = ["answer", "sit", "docket", "phone"];

/** Why this answer to a prompt cannot be taken, or undefined if it can. */
export function promptRefusal(answer: PromptAnswer): string | undefined {
  const { kind, labels, surface, inAgentSession, waiting } = answer;
  if (!waiting) return "its session no longer waits: it was answered at the keyboard, cancelled or ended";
  if (isApproval(kind) && !labels.includes(ALLOW_LABEL)) return undefined;
  // A tap is signed, so it is the person's whichever process hears it.
  const byPerson = PERSONAL_SURFACES.includes(surface) && (surface === "phone" || !inAgentSession);
  return byPerson
    ? undefined
    : "only a person can answer this, with `watchbill sit` in a terminal of their own";
}
