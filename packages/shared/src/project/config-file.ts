import { LineCounter, parseDocument } from "yaml";
import * as z from "zod/mini";
import { messageOf, WatchbillError } from "../errors.ts";
import { readText } from "../files/index.ts";
import { isJsonObject, type JsonObject } from "../json.ts";
import { validate } from "../validate.ts";

// Values that came through the environment arrive as text, or as booleans for 0 and 1.
const count = z.pipe(
  z.transform((value) => (/^(\d+|true|false)$/.test(String(value)) ? Number(value) : value)),
  z.int().check(z.minimum(0)),
);
const flag = z.union([z.boolean(), z.stringbool()]);
const text = (fallback: string): z.ZodMiniDefault<z.ZodMiniString<string>> =>
  z._default(z.string(), fallback);
const command = z.nullish(z.string());

const configSchema = z.object({
  project_id: z.nullish(z.string()),
  fused_memory: z.object({ project_id: z.optional(z.string()) }),
  escalation: z.object({
    queue_dir: text("data/escalations"),
    host: text("127.0.0.1"),
    port: z._default(count, 8100),
  }),
  git: z.object({
    main_branch: text("main"),
    main_gate_bypass_command: command,
    main_gate_bypass_clear_command: command,
    main_gate_mark_command: command,
    main_gate_unmark_command: command,
  }),
  unblock_auto: z.object({
    b3_merge_cap_per_24h: z._default(count, 6),
    attended_b3_enabled: z._default(flag, false),
  }),
});

export type OrchestratorConfig = z.output<typeof configSchema>;

const SECTIONS = ["fused_memory", "escalation", "git", "unblock_auto"] as const;

export function readConfigFile(path: string, env: NodeJS.ProcessEnv): OrchestratorConfig {
  const source = readText(path);
  if (source === undefined) throw badConfig(`${path} does not exist`);
  const lineCounter = new LineCounter();
  // The orchestrator reads YAML 1.1, where `yes` is true and a repeated key's last value wins.
  const document = parseDocument(source, {
    lineCounter,
    version: "1.1",
    uniqueKeys: false,
    prettyErrors: false,
  });
  const at = (offset: number): string => `${path}, line ${lineCounter.linePos(offset).line}`;
  const [fault] = document.errors;
  if (fault !== undefined) throw badConfig(`${at(fault.pos[0])}: ${fault.message}`);
  try {
    return validate(configSchema, withOverrides(expand(document.toJS() ?? {}, env), env), path);
  } catch (error) {
    const field = error instanceof WatchbillError ? String(error.fields.field) : "";
    const node = document.getIn(field.split("."), true) as { range?: [number] } | undefined;
    throw badConfig(node?.range ? messageOf(error).replace(path, at(node.range[0])) : messageOf(error));
  }
}

function badConfig(message: string): WatchbillError {
  return new WatchbillError("bad_config", message, { hint: "Correct the orchestrator config." });
}

const REFERENCE = /\$\{([^:}]+)(?::([^}]*))?\}/g;

/** Replaces `${NAME}` and `${NAME:default}` in every string. This is not shell syntax. */
function expand(value: unknown, env: NodeJS.ProcessEnv): unknown {
  if (isJsonObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, expand(child, env)]));
  }
  if (typeof value !== "string") return value;
  const expanded = value.replace(REFERENCE, (_whole, name: string, fallback = "") => env[name] ?? fallback);
  if (value.match(REFERENCE)?.[0] !== value) return expanded;
  if (/^(true|1|yes|on)$/i.test(expanded)) return true;
  if (/^(false|0|no|off)$/i.test(expanded)) return false;
  return expanded === "" ? null : expanded;
}

/** Lays `ORCH_<SECTION>__<KEY>` variables over the file, and makes absent sections empty. */
function withOverrides(config: unknown, env: NodeJS.ProcessEnv): unknown {
  if (!isJsonObject(config)) return config;
  const sections: JsonObject = {};
  for (const name of SECTIONS) {
    const prefix = `ORCH_${name.toUpperCase()}__`;
    const overrides = Object.entries(env)
      .filter(([variable]) => variable.startsWith(prefix))
      .map(([variable, value]) => [variable.slice(prefix.length).toLowerCase(), value]);
    const section = config[name] ?? {};
    sections[name] = isJsonObject(section) ? { ...section, ...Object.fromEntries(overrides) } : section;
  }
  return { ...config, ...sections };
}
