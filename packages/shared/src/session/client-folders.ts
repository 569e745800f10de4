// Where each client keeps its settings.
import { homedir } from "node:os";
import { join } from "node:path";
import { canonicalPath } from "../files/paths.ts";

export const claudeFolder = (): string =>
  canonicalPath(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"));

export const codexFolder = (): string => canonicalPath(process.env.CODEX_HOME || join(homedir(), ".codex"));
