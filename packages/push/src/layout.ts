// How a question reads on a phone, and which of its options get a button.
import type { EarlierAnswer } from "@watchbill/escalations/earlier";
import type { Option } from "@watchbill/escalations/wording";
import { describeAsker } from "@watchbill/shared/session/asker";
import { severityRank } from "@watchbill/shared/severity";
import { ellipsize, oneLine, plainText } from "@watchbill/shared/text";
import type { Notice } from "./notice.ts";
import { type Button, clipToBytes, MAX_MESSAGE_BYTES, type Push } from "./ntfy/message.ts";

const MAX_BUTTONS = 3;
const BUTTON_LENGTH = 40;
/** Firebase cuts the text of a push whose JSON nears 4,000 bytes, and ntfy adds fields of its own. */
const MAX_DELIVERED_BYTES = 3500;
/** Android shows about this much of a notification, and its buttons under it. */
const MAX_APPROVAL_LENGTH = 1000;
/** However long the question is, what follows it keeps this much of the message, and the other way about. */
const HALF = Math.floor(MAX_MESSAGE_BYTES / 2);

export interface Layout {
  /** Undefined where replies are off. */
  requestFor?: (label: string) => Omit<Button, "label">;
  /** An approval may be shown whole. */
  approvals?: boolean;
  link?: string;
  earlier?: EarlierAnswer;
}

export function layOut(notice: Notice, { requestFor, approvals, link, earlier }: Layout = {}): Push {
  const { pushId, project, id, severity, isApproval } = notice;
  const rank = severityRank(severity);
  const frame = {
    id: pushId,
    title: `${project}: ${isApproval ? "approval needed" : `question ${id}`}`,
    priority: rank > severityRank("blocking") ? "urgent" : severity === "info" ? "default" : "high",
    tags: ["question"],
    link,
  } as const;
  if (isApproval && !approvals) {
    return { ...frame, message: paragraphs(notice.wording.question, askerLine(notice)) };
  }

  const question = plainText(questionText(notice));
  const choices = requestFor === undefined ? [] : buttonChoices(notice);
  if (requestFor !== undefined && choices.length > 0) {
    const buttons = choices.map(({ label, text }) => ({
      label: ellipsize(oneLine(`${label}: ${text}`), BUTTON_LENGTH),
      ...requestFor(label),
    }));
    const push = { ...frame, message: paragraphs(question, tail(notice, true, earlier)), buttons };
    if (arrivesWhole(push) && (!isApproval || push.message.length <= MAX_APPROVAL_LENGTH)) return push;
  }
  const rest = tail(notice, false, earlier);
  const room = Math.max(HALF, MAX_MESSAGE_BYTES - Buffer.byteLength(`\n\n${rest}`));
  return { ...frame, message: paragraphs(clipToBytes(question, room), rest) };
}

/** An asker's detail stays on this machine. An amendment changes the question, and a command is the question. */
function questionText({ wording, isApproval }: Notice): string {
  const { question, reworded, amendments, detail } = wording;
  return paragraphs(
    question,
    reworded && `Reworded from: ${reworded.from}`,
    ...amendments.filter(({ text }) => text !== question).map(({ text }) => `Amended: ${text}`),
    isApproval ? detail : undefined,
  );
}

function tail(notice: Notice, hasButtons: boolean, earlier: EarlierAnswer | undefined): string {
  const { wording, ask, askerChoice, preparedChoice, isApproval, hasDetail } = notice;
  const options = wording.options.map(({ label, text, ramification, action }) => {
    const remarks = [
      action && `action: ${action}`,
      label === askerChoice && "the asker recommends this",
      label === preparedChoice && "recommended",
    ].filter(Boolean);
    const parts = [hasButtons && `${label}:`, text, ramification && `— ${ramification}`];
    return oneLine(
      ["•", ...parts, remarks.length > 0 && `(${remarks.join("; ")})`].filter(Boolean).join(" "),
    );
  });
  const hidesDetail = hasButtons && !isApproval && hasDetail;
  const notes = [
    ask?.multi && "Several options may be chosen.",
    hidesDetail && "It has more detail, which `watchbill` shows.",
    earlier && earlierLine(earlier, wording.question),
    askerLine(notice),
  ];
  return paragraphs(options.join("\n"), notes.filter(Boolean).join("\n"));
}

/** A like question may ask the opposite, so its own words come with its answer. */
function earlierLine({ question, resolution, answeredAt }: EarlierAnswer, asked: string): string {
  const which = question === asked ? "" : ` to “${question}”`;
  return oneLine(`Answered before, on ${answeredAt.slice(0, 10)}${which}: ${resolution}`);
}

/** Of a script, a push could say only that it is one. */
function askerLine({ ask }: Notice): string | undefined {
  return ask?.asker.session ? `From ${describeAsker(ask.asker)}` : undefined;
}

/** In their own order. The recommended ones are sure of a place. */
function buttonChoices({ wording, ask, askerChoice, preparedChoice, needsAction }: Notice): Option[] {
  if (ask?.multi) return [];
  const usable = wording.options.filter(({ action }) => !needsAction || action !== undefined);
  const recommended = usable.filter(({ label }) => label === askerChoice || label === preparedChoice);
  const chosen = [...new Set([...recommended, ...usable])].slice(0, MAX_BUTTONS);
  return usable.filter((option) => chosen.includes(option));
}

function arrivesWhole({ buttons, ...push }: Push): boolean {
  // The server nests the buttons as a string, and spells <, > and & as six bytes each.
  const delivered = JSON.stringify({ ...push, buttons: JSON.stringify(buttons) }).replace(
    /[<>&]/g,
    "\\u0000",
  );
  return Buffer.byteLength(delivered) <= MAX_DELIVERED_BYTES;
}

function paragraphs(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join("\n\n");
}
