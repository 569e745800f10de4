// The questions on the page. One that stops waiting keeps its place, so that nothing moves.
import type { QuestionView } from "@watchbill/questions/view/view";

/** One line of the list: a question, and those that ask the very same. */
export type Row = [QuestionView, ...QuestionView[]];

export interface Group {
  title: string;
  rows: Row[];
}

export class QuestionList {
  search = "";
  /** Undefined for all of them. */
  project: string | undefined;
  readonly #all = new Map<string, QuestionView>();
  #waiting = new Set<string>();
  /** What was listed when the pointer came over the list. Until it leaves, the rest goes at the end. */
  #pinned: Set<string> | undefined;

  update(questions: QuestionView[]): void {
    this.#waiting = new Set(questions.map(({ key }) => key));
    for (const question of questions) this.#all.set(question.key, question);
  }

  get(key: string | undefined): QuestionView | undefined {
    return this.#all.get(key ?? "");
  }

  all(): QuestionView[] {
    return [...this.#all.values()];
  }

  isWaiting({ key }: QuestionView): boolean {
    return this.#waiting.has(key);
  }

  /** Drops what no longer waits, unless `keep` wants it. */
  dropClosed(keep: (question: QuestionView) => boolean): void {
    for (const question of this.all()) {
      if (!this.isWaiting(question) && !keep(question)) this.#all.delete(question.key);
    }
  }

  pin(isPinned: boolean): void {
    this.#pinned = isPinned ? new Set(this.#all.keys()) : undefined;
  }

  /** What can be filtered by, in the order of their names. */
  projects(): string[] {
    const names = new Set(this.all().map(({ project }) => project));
    if (this.project !== undefined) names.add(this.project);
    return [...names].sort();
  }

  /** What passes the filter and the search, by project. The project of the first question leads. */
  groups(): Group[] {
    const byProject = new Map<string, Group>();
    const arrivals: Group = { title: "Just arrived", rows: [] };
    const rowOf = new Map<string, Row>();
    for (const question of this.all().filter((one) => this.#matches(one))) {
      const group = byProject.get(question.project) ?? { title: question.project, rows: [] };
      byProject.set(question.project, group);
      const shared = rowOf.get(question.key);
      const row: Row = shared ?? [question];
      if (shared) row.push(question);
      else (this.#pinned?.has(question.key) === false ? arrivals : group).rows.push(row);
      for (const key of question.sameAs) rowOf.set(key, row);
    }
    return [...byProject.values(), arrivals].filter(({ rows }) => rows.length > 0);
  }

  rows(): Row[] {
    return this.groups().flatMap(({ rows }) => rows);
  }

  #matches(question: QuestionView): boolean {
    const { number, id, project, badge, asker, detail, options } = question;
    if (this.project !== undefined && project !== this.project) return false;
    if (this.search === "") return true;
    const parts = [number, id, project, badge, asker?.description, question.question, detail];
    const text = [...parts, ...options.map((option) => option.text)].join(" ").toLowerCase();
    const words = this.search.toLowerCase().split(/\s+/);
    return words.every((word) => (/^\d+$/.test(word) ? text.split(/\D+/) : text).includes(word));
  }
}
