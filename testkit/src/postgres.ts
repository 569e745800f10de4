// A real PostgreSQL server of the test's own, on loopback.
import {
  chownSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa, execaSync } from "execa";
import { BIN_DIR, findProgram } from "./locations.ts";

const DEBIAN = "/usr/lib/postgresql";
/** The server refuses to run as root. */
const NOBODY = 65534;

/** Every login has it. It is unusual enough to search output for. */
export const PASSWORD = "hunter2-5f3a9c";

/** On the PATH, as conda-forge has it, or in Debian's own folder. */
export function findPostgres(program: string): string | undefined {
  const onPath = findProgram("initdb");
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
  return [...(onPath ? [dirname(onPath)] : []), ...versions.map((version) => `${DEBIAN}/${version}/bin`)]
    .filter((folder) => existsSync(join(folder, "initdb")))
    .map((folder) => join(folder, program))
    .find(existsSync);
}

export interface PostgresOptions {
  /** Lines for postgresql.conf. */
  settings?: string[];
  /** A command that the server runs under, such as `nsenter`. Its port is then not looked for. */
  within?: string[];
}

export class PostgresServer {
  readonly folder: string = mkdtempSync(join(tmpdir(), "watchbill-pg-"));
  readonly port: number;
  readonly #within: string[];
  readonly #isPlainRoot: boolean;
  #databases = 0;

  private constructor(port: number, within: string[]) {
    this.port = port;
    this.#within = within;
    this.#isPlainRoot = process.getuid?.() === 0 && within.length === 0;
  }

  /** The caller must `dispose` of it. */
  static async start({ settings = [], within = [] }: PostgresOptions = {}): Promise<PostgresServer> {
    const server = new PostgresServer(within.length > 0 ? 5432 : await freePort(), within);
    server.own(".");
    await server.#run(
      "initdb",
      "-D",
      "data",
      "-U",
      "postgres",
      "-E",
      "UTF8",
      "--locale=C",
      "--no-sync",
      "-A",
      "trust",
    );
    const lines = [
      `port = ${server.port}`,
      "listen_addresses = '127.0.0.1'",
      `unix_socket_directories = '${server.folder}'`,
      ...settings,
    ];
    writeFileSync(join(server.folder, "data/postgresql.conf"), `${lines.join("\n")}\n`, { flag: "a" });
    writeFileSync(
      join(server.folder, "data/pg_hba.conf"),
      "local all all trust\nhost all all all scram-sha-256\n",
    );
    await server.restart();
    await server.sql("postgres", `create role owner login createrole password '${PASSWORD}'`);
    return server;
  }

  /** Gives a file in the server's folder to the user that the server runs as. */
  own(name: string): void {
    if (this.#isPlainRoot) chownSync(join(this.folder, name), NOBODY, NOBODY);
  }

  /** Sets up a database with `watchbill db init`, and makes the logins `person`, `agent` and `other_agent`. */
  async setUp(): Promise<string> {
    const database = await this.createDatabase();
    const [file = "", ...args] = [
      ...this.#within,
      process.execPath,
      join(BIN_DIR, "watchbill"),
      "db",
      "init",
    ];
    const env = {
      PATH: process.env.PATH,
      HOME: this.folder,
      WATCHBILL_DATABASE_URL: this.url(database, "owner"),
    };
    await execa(file, args, { env, extendEnv: false });
    const logins = Object.entries({ person: "person", agent: "agent", other_agent: "agent" });
    const statements = logins.map(
      ([login, role]) => `create role ${login} login password '${PASSWORD}' in role watchbill_${role}`,
    );
    await this.sql("postgres", statements.join("; "));
    return database;
  }

  /** A new database that belongs to the login `owner`, as a copy of `template`. */
  async createDatabase(template: string = "template0"): Promise<string> {
    const name = `team${++this.#databases}`;
    await this.sql("postgres", `create database ${name} owner owner template ${template}`);
    return name;
  }

  url(database: string, login: string = "owner", address: string = `127.0.0.1:${this.port}`): string {
    return `postgres://${login}:${PASSWORD}@${address}/${database}`;
  }

  /** Runs SQL through psql and returns what it prints. An error throws. */
  async sql(database: string, text: string, login: string = "postgres"): Promise<string> {
    const args = [
      "-XqAt",
      "-v",
      "ON_ERROR_STOP=1",
      "-h",
      this.folder,
      "-p",
      `${this.port}`,
      "-U",
      login,
      database,
    ];
    const { stdout, stderr, failed } = await execa(findPostgres("psql") ?? "psql", args, {
      input: text,
      extendEnv: false,
      reject: false,
    });
    if (failed) throw new Error(stderr);
    return stdout;
  }

  /** Ends every process of the server at once, with no checkpoint. */
  async crash(): Promise<void> {
    await this.#run("pg_ctl", "-D", "data", "-m", "immediate", "stop");
  }

  async restart(): Promise<void> {
    await this.#run("pg_ctl", "-D", "data", "-l", "log", "start").catch(() => {
      throw new Error(`PostgreSQL did not start:\n${readFileSync(join(this.folder, "log"), "utf8")}`);
    });
  }

  dispose(): void {
    execaSync(...this.#command("pg_ctl", ["-D", "data", "-m", "immediate", "stop"], { reject: false }));
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  async #run(program: string, ...args: string[]): Promise<void> {
    await execa(...this.#command(program, args));
  }

  #command(program: string, args: string[], options: object = {}): [string, string[], object] {
    const [file = "", ...rest] = [...this.#within, findPostgres(program) ?? program, ...args];
    const user = this.#isPlainRoot ? { uid: NOBODY, gid: NOBODY } : {};
    return [
      file,
      rest,
      { cwd: this.folder, env: { PATH: process.env.PATH }, extendEnv: false, ...user, ...options },
    ];
  }
}

function freePort(): Promise<number> {
  return new Promise((resolve) => {
    const probe = createServer().listen(0, "127.0.0.1", () => {
      const { port } = probe.address() as AddressInfo;
      probe.close(() => resolve(port));
    });
  });
}
