const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g;

/**
 * A JSON text with each queue's id replaced, and nothing else touched. Decisions, ledgers, preparations and
 * sessions all store such ids, sometimes inside a key that is itself JSON.
 */
export function replaceQueueIds(json: string, ids: ReadonlyMap<string, string>): string {
  return json.replace(STRING, (token) => {
    if (!token.includes("/") && !token.includes("db:")) return token;
    try {
      const text: string = JSON.parse(token);
      const replaced = ids.get(text) ?? (text.startsWith('["') ? replaceQueueIds(text, ids) : text);
      return replaced === text ? token : JSON.stringify(replaced);
    } catch {
      return token;
    }
  });
}
