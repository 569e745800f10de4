import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { execaSync } from "execa";
import { Child, type Finished } from "./child.ts";
import { BIN_DIR } from "./locations.ts";

/** Paths and their contents. Anything but text and bytes is written as JSON. */
export type FileMap = Readonly<Record<string, string | Uint8Array | object>>;

export interface RunOptions {
  cwd?: string;
  /** Laid over the sandbox's environment. An undefined value removes a variable. */
  env?: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
}

/** A scratch machine: its own home, fleet root and project folder, with the built binaries on its PATH. */
export class Sandbox {
  readonly root: string = realpathSync(mkdtempSync(join(tmpdir(), "watchbill-")));
  readonly home: string = join(this.root, "home");
  readonly fleet: string = join(this.root, "fleet");
  /** Where commands run, and what relative paths start from. */
  readonly project: string = join(this.root, "shop");
  /** Nothing but PATH is inherited. */
  readonly env: NodeJS.ProcessEnv = {
    PATH: [BIN_DIR, dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: this.home,
    CLAUDE_FLEET_ROOT: this.fleet,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Test",
    GIT_AUTHOR_EMAIL: "test@example.com",
    GIT_COMMITTER_NAME: "Test",
    GIT_COMMITTER_EMAIL: "test@example.com",
  };
  readonly #children: Child[] = [];

  constructor(files: FileMap = {}) {
    mkdirSync(this.home);
    mkdirSync(this.project);
    this.write(files);
  }

  path(...parts: string[]): string {
    return resolve(this.project, ...parts);
  }

  write(files: FileMap, folder: string = "."): void {
    for (const [name, content] of Object.entries(files)) {
      const path = this.path(folder, name);
      mkdirSync(dirname(path), { recursive: true });
      const isRaw = typeof content === "string" || content instanceof Uint8Array;
      writeFileSync(path, isRaw ? content : JSON.stringify(content, null, 2));
    }
  }

  read(...parts: string[]): string {
    return readFileSync(this.path(...parts), "utf8");
  }

  readJson(...parts: string[]): ReturnType<typeof JSON.parse> {
    return JSON.parse(this.read(...parts));
  }

  /** Starts a program and leaves its stdin open, unless `input` is given. */
  start(program: string, args: readonly string[] = [], options: RunOptions = {}): Child {
    const child = new Child(program, args, this.path(options.cwd ?? "."), { ...this.env, ...options.env });
    if (options.input !== undefined) child.process.stdin.end(options.input);
    this.#children.push(child);
    return child;
  }

  /** Runs a program to its end. A non-zero exit is a result, not an error. */
  run(program: string, args: readonly string[] = [], options: RunOptions = {}): Promise<Finished> {
    return this.start(program, args, { input: "", ...options }).finished;
  }

  /** Runs git and returns its stdout. A failure throws. */
  git(args: readonly string[], cwd: string = "."): string {
    return execaSync("git", args, { cwd: this.path(cwd), env: this.env, extendEnv: false }).stdout;
  }

  /** Makes `folder` a git repository on `main`, with one commit of `files`. Returns its path. */
  repository(files: FileMap = {}, folder: string = "."): string {
    mkdirSync(this.path(folder), { recursive: true });
    this.git(["init", "--quiet", "--initial-branch=main"], folder);
    this.commit(files, folder);
    return this.path(folder);
  }

  /** Writes and commits `files`. Returns the commit's id. */
  commit(files: FileMap, folder: string = ".", message: string = "Change"): string {
    this.write(files, folder);
    this.git(["add", "--force", "--", ...Object.keys(files).map((name) => `:(literal)${name}`)], folder);
    this.git(["commit", "--quiet", "--allow-empty", "--message", message], folder);
    return this.git(["rev-parse", "HEAD"], folder);
  }

  /** Ends whatever is still running and deletes the files. */
  dispose(): void {
    for (const child of this.#children) if (child.running) child.killGroup();
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
