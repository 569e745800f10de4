import { collect, integer, type Verb } from "@watchbill/shared/cli";
import { Option } from "commander";

const DESIGN_GATES = ["root-issues", "off"] as const;
export type DesignGate = (typeof DESIGN_GATES)[number];

export interface TrackerOptions {
  repo?: string;
  cap?: number;
  label?: string;
  designLabel?: string[];
  stateFile?: string;
  session?: string;
  operatorTokenFile?: string;
}

export interface TakeOptions extends TrackerOptions {
  designGate?: DesignGate;
  skipAssigned?: boolean;
  scope?: string;
}

export interface WalkOptions extends TakeOptions {
  take?: boolean;
  unattended?: boolean;
  skip?: string[];
  limit?: number;
}

export interface TurnOptions extends TrackerOptions {
  designGate?: DesignGate;
  reportIssue?: string;
}

export interface RouteOptions extends WalkOptions, TurnOptions {
  slackChannel?: string[];
}

export interface ReportOptions extends TrackerOptions {
  post?: boolean;
  reportIssue?: string;
  walk?: string;
}

const setting = (flags: string, description: string, variable: string): Option =>
  new Option(flags, description).env(variable);

/** A deployment's settings. Every verb accepts them all, so that one set of flags serves every call. */
export function withSettings(verb: Verb): Verb {
  const scope = "what may be taken: all, none, label:NAME[,NAME], or words for you to judge by";
  const gate = "whether a root's design needs approval (default: off)";
  return verb
    .addOption(setting("--scope <scope>", scope, "ADMISSION_SCOPE"))
    .addOption(setting("--design-gate <policy>", gate, "ADMISSION_DESIGN_GATE").choices(DESIGN_GATES))
    .addOption(setting("--report-issue <key>", "where the daily report goes", "ADMISSION_REPORT_ISSUE"))
    .option("--skip-assigned", "skip every assigned issue, instead of asking for a judgement")
    .option("--repo <owner/repo>", "GitHub: the repository (default: the one that gh picks here)")
    .addOption(
      setting("--cap <n>", "GitHub: how many issues may run at once", "ADMISSION_CAP").argParser(integer(0)),
    )
    .addOption(
      setting("--label <name>", "GitHub: the hand-over label (default: admitted)", "ADMISSION_LABEL"),
    )
    .option("--design-label <name>", "GitHub: also skip issues with this label (repeatable)", collect)
    .addOption(
      setting("--state-file <file>", "GitHub: holds, architects and capabilities", "ADMISSION_STATE_FILE"),
    )
    .addOption(
      setting("--session <id>", "Dispatch: whom writes come from (default: admission)", "ADMISSION_SESSION"),
    )
    .option("--operator-token-file <file>", "Dispatch: the operator's token, for changing a status");
}

export function withWalk(verb: Verb): Verb {
  return withSettings(verb)
    .option("--take", "take the candidates that need no judgement (needs --scope)")
    .option("--unattended", "with --take, keep no slot for a candidate that needs judgement")
    .option("--skip <key>", "pass over an issue that you have judged (repeatable)", collect);
}
