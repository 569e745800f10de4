import type { Issue } from "./issue.ts";

export interface Lineage {
  /** Nearest first. */
  ancestors: readonly Issue[];
  /** The keys in order, if following the parents comes back to one of them. */
  cycle?: readonly string[];
}

/** Follows parents. It reads each once, however many children it has. */
export class Family {
  readonly #read: (key: string) => Promise<Issue>;
  readonly #known = new Map<string, Issue>();

  constructor(source: { issue(key: string): Promise<Issue> }) {
    this.#read = (key) => source.issue(key);
  }

  /** It ends early at an ancestor that `isEnough` accepts. */
  async lineage(issue: Issue, isEnough: (ancestor: Issue) => boolean): Promise<Lineage> {
    const ancestors: Issue[] = [];
    const keys = [issue.key];
    for (let key = issue.parent; key !== undefined; ) {
      if (keys.includes(key)) return { ancestors, cycle: [...keys, key] };
      const parent = this.#known.get(key) ?? (await this.#read(key));
      this.#known.set(key, parent);
      keys.push(key);
      ancestors.push(parent);
      key = isEnough(parent) ? undefined : parent.parent;
    }
    return { ancestors };
  }

  /** The one of `trees` that `issue` is a descendant of. */
  async treeAbove(issue: Issue, trees: readonly string[]): Promise<string | undefined> {
    if (issue.parent !== undefined && trees.includes(issue.parent)) return issue.parent;
    const { ancestors } = await this.lineage(issue, ({ key }) => trees.includes(key));
    return ancestors.find(({ key }) => trees.includes(key))?.key;
  }

  /** Those that need a slot of their own. So does one whose parents cannot be read, or go in a circle. */
  async outside(trees: readonly string[], issues: readonly Issue[]): Promise<Issue[]> {
    const roots: Issue[] = [];
    const given = new Set(issues.map(({ key }) => key));
    const isTree = ({ key }: Issue): boolean => trees.includes(key);
    for (const issue of issues) this.#known.set(issue.key, issue);
    for (const issue of issues) {
      const found = await this.lineage(
        issue,
        (ancestor) => isTree(ancestor) && !given.has(ancestor.key),
      ).catch(() => undefined);
      if (found === undefined || found.cycle || !found.ancestors.some(isTree)) roots.push(issue);
    }
    return roots;
  }
}
