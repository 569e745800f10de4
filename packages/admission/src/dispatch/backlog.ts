import { PRIORITIES } from "../issue.ts";
import type { Dispatch } from "./api.ts";
import { type Row, rowOf } from "./facts.ts";

/** Dispatch lists by rank alone, so the order of priorities is ours to make. */
export async function* todoByPriority(dispatch: Dispatch, project: string): AsyncGenerator<Row> {
  const query = { project, status: "todo" };

  async function* only(priority: number | null): AsyncGenerator<Row> {
    for await (const issue of dispatch.issues({ ...query, priority: `${priority ?? "none"}` })) {
      if ((issue.priority ?? null) === priority) yield rowOf(issue);
    }
  }

  /** One request serves them all if they fit on a page. If not, they are split where most of them are. */
  async function* among(priorities: readonly number[]): AsyncGenerator<Row> {
    if (priorities.length < 2) {
      for (const priority of priorities) yield* only(priority);
      return;
    }
    const { issues, isWhole } = await dispatch.firstPage({ ...query, priority: priorities.map(String) });
    const rows = priorities.flatMap((priority) => issues.filter((issue) => issue.priority === priority));
    if (isWhole) return yield* rows.map(rowOf);
    const median = rows[Math.floor(rows.length / 2)]?.priority ?? Math.min(...priorities);
    yield* among(priorities.filter((priority) => priority < median));
    yield* only(median);
    yield* among(priorities.filter((priority) => priority > median));
  }

  yield* among(PRIORITIES.filter((priority) => priority !== null));
  yield* only(null);
}
