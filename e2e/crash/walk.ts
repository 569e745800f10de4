// Strikes a scenario at one step after another, and checks what must hold afterwards.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { HOUR } from "@watchbill/shared/time";
import type { Sandbox } from "@watchbill/testkit";
import { beforePrinting, unsynced } from "./durability.ts";
import { type Command, commandOf, type Scenario } from "./scenario.ts";
import {
  backdate,
  checkpoint,
  contrast,
  differences,
  leftovers,
  lost,
  readState,
  type State,
  unreadable,
  withoutNow,
} from "./state.ts";
import { describeStep, type Fault, isPrint, type Step, type Traced, trace } from "./trace.ts";

/** Seeds. A retry must not get the name of the temporary file that it should clear. */
const FIRST_RUN = 1;
const LATER_RUN = 2;

/** Each method that checks something returns what it found wrong, in words. */
export class Walk {
  readonly #box: Sandbox;
  readonly #scenario: Scenario;
  readonly #command: Command;
  readonly #rewind: () => void;
  readonly #before: State;
  // What the undisturbed run did and left.
  #usual!: Traced;
  #after!: State;
  #usualEnd!: State;
  #usualLocks!: string[];
  // Worked out only when a state differs from `#after`.
  #atPrinting?: State;
  #otherEnds?: State[];

  private constructor(box: Sandbox, scenario: Scenario) {
    this.#box = box;
    this.#scenario = scenario;
    this.#command = commandOf(scenario, box.env);
    this.#rewind = checkpoint(box);
    this.#before = readState(box);
  }

  /** Sets the scenario up, and runs it once undisturbed. */
  static async begin(box: Sandbox, scenario: Scenario): Promise<Walk> {
    box.write(scenario.files ?? {});
    await scenario.arrange?.(box);
    const walk = new Walk(box, scenario);
    walk.#usual = await trace(box, walk.#command, FIRST_RUN);
    walk.#after = readState(box);
    walk.#usualLocks = leftovers(box);
    walk.#usualEnd = await walk.#endState();
    return walk;
  }

  get steps(): readonly Step[] {
    return this.#usual.steps;
  }

  checkUndisturbed(): string[] {
    const { exitCode, stdout, stderr } = this.#usual;
    const succeeded = this.#scenario.claimsSuccess?.(this.#usual) ?? exitCode === 0;
    return [
      ...(succeeded ? [] : [`it exits ${exitCode}: ${stdout}${stderr}`]),
      ...(differences(this.#before, this.#after).length > 0 ? [] : ["it changes nothing"]),
      ...this.#unsynced(beforePrinting(this.steps)).map((what) => `it prints before syncing ${what}`),
      ...this.#unsynced(this.steps).map((what) => `it never syncs ${what}`),
    ];
  }

  async checkFault(index: number, fault: Fault): Promise<string[]> {
    const first = await this.#strike(index, fault);
    const interrupted = readState(this.#box);
    const damaged = unreadable(this.#box);
    const retry = await trace(this.#box, this.#command, LATER_RUN);
    const end = await this.#endState();
    const litter = await this.#litter();
    const gone = lost(this.#before, interrupted, this.#after);
    return [
      ...damaged.map((path) => `${path} is unreadable`),
      ...gone.filter((name) => name !== this.#scenario.recreates).map((name) => `${name} is lost`),
      ...(this.#claimsSuccess(first) ? await this.#checkClaim(first, interrupted) : checkComplaint(first)),
      ...this.#checkRetry(first, retry),
      ...(await this.#checkEnd(end)),
      ...litter.map((path) => `${path} is left behind`),
    ];
  }

  async #strike(index: number, fault: Fault): Promise<Traced> {
    this.#rewind();
    const run = await trace(this.#box, this.#command, FIRST_RUN, { fault, steps: this.steps, index });
    const hit = run.steps.findIndex(({ struck }) => struck);
    const [target, struck] = [this.steps[index], run.steps[hit]].map((step) => step && describeStep(step));
    if (hit === index && struck === target) return run;
    throw new Error(`${fault} was aimed at step ${index + 1}, ${target}, but struck ${struck ?? "nothing"}`);
  }

  #claimsSuccess(run: Traced): boolean {
    const isUsualOutput = run.stdout !== "" && withoutNow(run.stdout) === withoutNow(this.#usual.stdout);
    return this.#scenario.claimsSuccess?.(run) ?? (run.exitCode === 0 || isUsualOutput);
  }

  /** A run that claimed success must have stored all that an undisturbed one has when it prints. */
  async #checkClaim(run: Traced, state: State): Promise<string[]> {
    let missing = differences(state, this.#after).filter((path) => !this.#scenario.expendable?.test(path));
    if (missing.length > 0 && this.steps.some(isPrint)) {
      this.#atPrinting ??= await this.#stateAfter(() =>
        this.#strike(this.steps.findIndex(isPrint), "SIGKILL"),
      );
      missing = missing.filter((path) => state[path] !== this.#atPrinting?.[path]);
    }
    return [
      ...missing.map((path) => `success is claimed without ${path}`),
      ...this.#unsynced(beforePrinting(run.steps)).map((what) => `success is claimed before syncing ${what}`),
    ];
  }

  #checkRetry(first: Traced, retry: Traced): string[] {
    const { alreadyDone, delivers, claimsSuccess, perishable } = this.#scenario;
    const said = retry.stdout + retry.stderr;
    const succeeded = (claimsSuccess?.(retry) ?? retry.exitCode === 0) || alreadyDone?.test(said);
    // The retry vouches for whatever it found in place, so the first run's unsynced writes are its own.
    const wasAcknowledged = first.stdout !== "" && this.#claimsSuccess(first);
    const inherited = wasAcknowledged || perishable ? [] : first.steps;
    const exposed = this.#unsynced([...inherited, ...beforePrinting(retry.steps)]);
    return [
      ...(succeeded ? [] : [`the retry exits ${retry.exitCode}: ${said}`]),
      ...exposed.map((what) => `the retry does not sync ${what}`),
      ...(delivers?.test(first.stdout + retry.stdout) === false ? [`neither run prints ${delivers}`] : []),
    ];
  }

  async #checkEnd(end: State): Promise<string[]> {
    const { leavesNo } = this.#scenario;
    if (leavesNo) {
      return Object.entries(end).flatMap(([path, text]) =>
        leavesNo(path, text) ? `the retry leaves ${path}` : [],
      );
    }
    const differing = differences(end, this.#usualEnd);
    if (differing.length === 0) return [];
    this.#otherEnds ??= await this.#findOtherEnds();
    if (this.#otherEnds.some((other) => differences(end, other).length === 0)) return [];
    return differing.map((path) => `the retry leaves ${path} ${contrast(end[path], this.#usualEnd[path])}`);
  }

  /** The exceptions are states that undisturbed runs reach too, so nothing is masked to allow them. */
  async #findOtherEnds(): Promise<State[]> {
    const { countsTwice, counter } = this.#scenario;
    const run = (): Promise<Traced> => trace(this.#box, this.#command, LATER_RUN);
    const skipNumber = (path: string): Promise<Traced> => {
      const last = existsSync(this.#box.path(path)) ? Number(this.#box.read(path)) : 0;
      this.#box.write({ [path]: `${last + 1}` });
      return run();
    };
    return [
      ...(countsTwice ? [await this.#stateAfter(() => run().then(run))] : []),
      ...(counter ? [await this.#stateAfter(() => skipNumber(counter))] : []),
    ];
  }

  async #endState(): Promise<State> {
    const { refreshedBy } = this.#scenario;
    if (refreshedBy) await trace(this.#box, { argv: refreshedBy.split(" ") }, LATER_RUN);
    return readState(this.#box);
  }

  async #stateAfter(work: () => Promise<unknown>): Promise<State> {
    this.#rewind();
    await work();
    return readState(this.#box);
  }

  async #litter(): Promise<string[]> {
    const isLitter = (path: string): boolean => path.endsWith(".tmp") || !this.#usualLocks.includes(path);
    const { expendable } = this.#scenario;
    const litter = leftovers(this.#box).filter((path) => isLitter(path) && !expendable?.test(path));
    const housekeeping = this.#scenario.housekeeping ?? pruneFor(litter);
    if (housekeeping === undefined || litter.length === 0) return litter;
    for (const path of litter) backdate(join(this.#box.root, path), 2 * HOUR);
    await trace(this.#box, housekeeping, LATER_RUN);
    return leftovers(this.#box).filter((path) => litter.includes(path));
  }

  #unsynced(steps: readonly Step[]): string[] {
    return unsynced(steps).filter((what) => !this.#scenario.expendable?.test(what));
  }
}

/** Any verb that closes a record can be cut short before it removes the record's lock. */
function pruneFor(litter: readonly string[]): Command | undefined {
  const lock = litter.find((path) => /\/esc-[^/]*\.lock$/.test(path));
  if (lock === undefined) return undefined;
  return { argv: ["escalation-queue", "prune", "--apply", "--queue-dir", join("..", dirname(lock))] };
}

/** A run that survives a fault and does not succeed must say why, in plain words. */
function checkComplaint({ signal, stdout, stderr, steps }: Traced): string[] {
  if (/^\s+at .*:\d+/m.test(stderr)) return [`it prints a stack trace: ${stderr}`];
  const couldSpeak = signal === null && !steps.some(({ struck, paths }) => struck && paths[0] === "stderr");
  return couldSpeak && stderr === "" && !/ENOSPC|EIO/.test(stdout) ? [`it fails in silence: ${stdout}`] : [];
}
