import type { Issue } from "@watchbill/github/shapes";

/** Joins lists that are each oldest first. None is read further than the caller goes. */
export async function* oldestFirst(lists: readonly AsyncGenerator<Issue>[]): AsyncGenerator<Issue> {
  const heads: { issue: Issue; list: AsyncGenerator<Issue> }[] = [];
  const advance = async (list: AsyncGenerator<Issue>): Promise<void> => {
    const next = await list.next();
    if (!next.done) heads.push({ issue: next.value, list });
    heads.sort(
      ({ issue: left }, { issue: right }) =>
        Date.parse(left.created_at) - Date.parse(right.created_at) || left.number - right.number,
    );
  };
  for (const list of lists) await advance(list);
  for (let head = heads.shift(); head !== undefined; head = heads.shift()) {
    yield head.issue;
    await advance(head.list);
  }
}
