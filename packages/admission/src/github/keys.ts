/** `acme/shop#12`. A parent may be in another repository, so every key names its own. */
export function keyFor(repo: string, number: number | string): string {
  return `${repo.toLowerCase()}#${number}`;
}

export function splitKey(key: string): { repo: string; number: number } {
  const [repo = "", number] = key.split("#");
  return { repo, number: Number(number) };
}

/** Reads `12`, `#12` or `acme/shop#12`. Another repository's issue has no key here. */
export function parseKey(text: string, repo: string): string | undefined {
  const [, named = repo, number] = /^(?:([\w.-]+\/[\w.-]+)?#)?([1-9]\d{0,8})$/.exec(text.trim()) ?? [];
  return number !== undefined && named.toLowerCase() === repo.toLowerCase()
    ? keyFor(repo, number)
    : undefined;
}
