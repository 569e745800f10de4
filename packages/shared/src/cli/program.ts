import { Command, type CommanderError, Help, type HelpContext, Option } from "commander";
import { codeOf, EXIT, messageOf, WatchbillError } from "../errors.ts";
import { printableJson } from "../json.ts";
import { plainText } from "../text.ts";
import { runExitTasks } from "./before-exit.ts";
import { type DetailsModule, formatDetails, type VerbDetails } from "./details.ts";
import { formatOutput, type Outcome } from "./outcome.ts";
import { isTerminal, note, writeStderr, writeStdout } from "./streams.ts";

/** A file in `commands/`. `run` takes the parsed options, then the positional arguments. */
export interface VerbModule {
  run: (options: never, ...positionals: never[]) => Outcome | Promise<Outcome>;
}

const HELP_WORDS = ["--help", "-h", "help"];
const VERB_NAME = /^(?!help$)[a-z][a-z-]*$/;

/** No flag has a space in it, so this is a sentence that starts with a dash. */
const TEXT_AS_FLAG = /^error: unknown option '[^\s']*\s/;

/** Commander's own help does not say which flags a call must have. */
function describeOption(option: Option): string {
  const description = new Help().optionDescription(option);
  return option.mandatory && option.defaultValue === undefined ? `${description} (required)` : description;
}

/** A commander command that follows our conventions for help, output, errors and exit codes. */
export class Verb extends Command {
  exampleLines: string[] = [];
  details: VerbDetails = {};
  #loadDetails: (() => Promise<DetailsModule>) | undefined;
  #fixedOutput = false;
  #usageExitCode: number = EXIT.usage;

  constructor(name?: string) {
    super(name);
    this.configureOutput({
      writeOut: writeStdout,
      writeErr: (text) => writeStderr(plainText(text)),
      outputError: (text, write) =>
        write(TEXT_AS_FLAG.test(text) ? `${text}If that is text, put it last, after --\n` : text),
    });
    this.configureHelp({ optionDescription: describeOption });
  }

  override createCommand(name?: string): Verb {
    const called = process.argv[2] ?? "";
    const isAnother = this.parent === null && VERB_NAME.test(called) && called !== name;
    return isAnother ? new UncalledVerb(name) : new Verb(name);
  }

  examples(...commands: string[]): this {
    this.exampleLines = commands;
    return this;
  }

  /** Names the binary's `help.ts`, which is loaded only when help is asked for. */
  detailsIn(load: () => Promise<DetailsModule>): this {
    this.#loadDetails = load;
    return this;
  }

  /** Gives this binary and each of its verbs their `details`. */
  async loadDetails(): Promise<void> {
    const { details = {} } = (await this.#loadDetails?.()) ?? {};
    const assign = (verb: Verb, path: string): void => {
      verb.details = details[path] ?? {};
      for (const child of verb.commands) assign(child as Verb, `${path} ${child.name()}`.trim());
    };
    assign(this, "");
  }

  /** Commander's help, with the examples after the description and the details at the end. */
  override helpInformation(context?: HelpContext): string {
    const [usage, description, ...lists] = super.helpInformation(context).trimEnd().split("\n\n");
    const examples = ["Examples:", ...this.exampleLines].join("\n  ");
    const details = formatDetails(this.details, this.createHelp());
    return `${[usage, description, examples, ...lists, ...details].join("\n\n")}\n`;
  }

  /** For a verb whose stdout format is fixed: a failure leaves stdout empty unless `--json` is given. */
  fixedOutput(): this {
    this.#fixedOutput = true;
    return this;
  }

  usageExitCode(code: number): this {
    this.#usageExitCode = code;
    return this;
  }

  /** Names the verb's code, which is loaded only when the verb runs. */
  runs(load: () => Promise<VerbModule>): this {
    this.option("--json", "print the result as JSON");
    return this.#exitOnUsageError().action(async () => {
      const exitCode = await this.#execute(load);
      await runExitTasks();
      process.exit(exitCode);
    });
  }

  /** Runs the command line. Call it last in `bin.ts`. */
  start(): void {
    const parse = (): void => void this.#exitOnUsageError().parseAsync();
    if (process.argv.some((word) => HELP_WORDS.includes(word))) void this.loadDetails().then(parse);
    else parse();
  }

  #path(): string {
    return this.parent instanceof Verb ? `${this.parent.#path()} ${this.name()}` : this.name();
  }

  #helpHint(): string {
    return `Run \`${this.#path()} --help\` for its flags and examples.`;
  }

  #exitOnUsageError(): this {
    return this.showHelpAfterError(this.#helpHint()).exitOverride((error: CommanderError) =>
      process.exit(error.exitCode === 0 ? EXIT.done : this.#usageExitCode),
    );
  }

  async #execute(load: () => Promise<VerbModule>): Promise<number> {
    const options = this.opts<{ json?: boolean }>();
    const asJson = options.json === true;
    let printed = false;
    try {
      const { run } = await load();
      const { output, exitCode, afterwards } = await run(
        options as never,
        ...(this.processedArgs as never[]),
      );
      printed = true;
      const delivered = output === undefined || writeStdout(await formatOutput(output, asJson));
      await afterwards?.(delivered);
      return exitCode ?? EXIT.done;
    } catch (error) {
      return this.#fail(error, !printed && (asJson || !(this.#fixedOutput || isTerminal("stdout"))));
    }
  }

  #fail(error: unknown, alsoAsJson: boolean): number {
    const known = error instanceof WatchbillError ? error : undefined;
    note(`error: ${messageOf(error)}`);
    const isUsage = known?.code === "usage";
    if (known?.hint || isUsage) note(known?.hint ?? this.#helpHint());
    if (isUsage) return this.#usageExitCode;
    if (alsoAsJson) {
      const failure = { error: messageOf(error), code: codeOf(error) ?? "failed", hint: known?.hint };
      try {
        writeStdout(`${printableJson({ ...failure, ...known?.fields })}\n`);
      } catch {
        // Stdout has failed as well, and stderr already says why the verb did.
      }
    }
    return known?.exitCode ?? EXIT.failed;
  }
}

/** A verb that this call cannot reach. It takes no flags, since declaring them all would slow every call. */
class UncalledVerb extends Verb {
  static #unused: Option | undefined;

  override createOption(): Option {
    UncalledVerb.#unused ??= new Option("--unused");
    return UncalledVerb.#unused;
  }

  override option(): this {
    return this;
  }

  override requiredOption(): this {
    return this;
  }

  override addOption(): this {
    return this;
  }

  override createCommand(name?: string): Verb {
    return new UncalledVerb(name);
  }
}

export function createProgram(name: string, description: string, version: string): Verb {
  return new Verb(name).description(description).version(version).enablePositionalOptions();
}
