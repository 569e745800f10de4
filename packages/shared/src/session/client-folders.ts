// Where each client keeps its settings.
import { homedir } from "node:os";
import { join } from "node:path";
import { canonicalPath } from "../files/paths.ts";

export const claudeFolder = (): string =>
  canonicalPath(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"));

/** Spelled as Codex spells it, which follows links only in the variable. */
export const codexFolder = (): string =>
  process.env.CODEX_HOME ? canonicalPath(process.env.CODEX_HOME) : join(homedir(), ".codex");
