import { type Glossary, readGlossary } from "@watchbill/questions/gather/glossary";
import type { Item, Sitting } from "@watchbill/questions/model";
import { ESCALATION_ID } from "@watchbill/questions/rules/citations";
import { inline, quoted } from "@watchbill/shared/markdown";
import { ellipsize } from "@watchbill/shared/text";
import type { Context } from "@watchbill/storage";

/** A sitting that is about to be written out as text. */
export interface Brief extends Sitting {
  gloss: Glossary;
}

export async function briefOf(context: Context, sitting: Sitting): Promise<Brief> {
  return { ...sitting, gloss: await readGlossary(context, sitting) };
}

/** A number that is not saved may go to another question, so a person is never shown it. */
export function numberOf({ number }: Item, { unsaved }: Brief): string {
  return unsaved?.has(number) ? "?" : `${number}`;
}

const TITLE_LENGTH = 500;
const EXCERPT_LENGTH = 700;
const EXCERPT_LINES = 12;

/** The record text of one entry, made safe, with each escalation id explained where it first appears. */
export class Prose {
  readonly #item: Item;
  readonly #gloss: Glossary;
  readonly #explained: Set<string>;

  constructor(item: Item, { gloss }: Brief) {
    this.#item = item;
    this.#gloss = gloss;
    this.#explained = new Set([item.id]);
  }

  /** How the item is named: by its escalation and summary, or as a decision. */
  name(): string {
    const { key, id } = this.#item;
    return key[0] === "esc" ? `${inline(id)} (${this.title()})` : `decision ${inline(id)}`;
  }

  title(text: string = this.summary()): string {
    return this.inline(ellipsize(text, TITLE_LENGTH));
  }

  /** The record's own line, unless an amendment has replaced it. */
  summary(): string {
    const { reworded, question, summary } = this.#item;
    return reworded?.by === "amendment" ? question : summary;
  }

  /** Whether a title made from this text says all that the question does. */
  titleIsQuestion(text: string): boolean {
    return text === this.#item.question && text.length <= TITLE_LENGTH;
  }

  inline(text: string): string {
    return inline(this.explain(text));
  }

  quoted(text: string): string[] {
    return quoted(this.explain(text));
  }

  /** The start of a long text, and a line saying that there is more. */
  excerpt(text: string, whereIsTheRest: string): string[] {
    const whole = text.trim();
    const start = cutAtWord(whole, EXCERPT_LENGTH).split("\n").slice(0, EXCERPT_LINES).join("\n");
    return start === whole ? this.quoted(whole) : [...this.quoted(`${start}…`), ">", `> (${whereIsTheRest})`];
  }

  task(id: string): string {
    return inline(`task ${id} (${this.#gloss(this.#item, "task", id)})`);
  }

  explain(text: string): string {
    return text.replace(ESCALATION_ID, (id) => {
      if (this.#explained.has(id)) return id;
      this.#explained.add(id);
      return `${id} (${this.#gloss(this.#item, "escalation", id)})`;
    });
  }
}

// Half an id would be explained as some other record.
function cutAtWord(text: string, length: number): string {
  if (text.length <= length) return text;
  const gap = Math.max(text.lastIndexOf(" ", length), text.lastIndexOf("\n", length));
  return gap > length / 2 ? text.slice(0, gap) : text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}
