// The last step of the build. A call loads some thirty chunks and runs under half of their functions, so each
// common call is made here, in a scratch folder, and saved as one script with the bytecode of what it ran.
import { mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { BIN_DIR } from "../../testkit/src/locations.ts";
import { Sandbox } from "../../testkit/src/sandbox.ts";
import { packScript, scriptFor, verbsFolder } from "./code-cache.ts";
import { COMMON_CALLS, SESSION } from "./common-calls.ts";
import { scriptSource } from "./script-source.ts";

const distOf = (program: string): string => dirname(realpathSync(join(BIN_DIR, program)));

function emptyFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
}

interface Recording {
  dist: string;
  /** Its name in the folder of verbs. */
  script: string;
  /** Holds the bytecode of each script that the call loaded, under that script's name. */
  folder: string;
}

async function makeCalls(afterEach: (recording: Recording) => void): Promise<void> {
  const box = new Sandbox();
  const folder = join(box.home, "recordings");
  const env = {
    CLAUDE_CODE_SESSION_ID: SESSION,
    CLAUDE_PID: `${process.pid}`,
    NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, "recorder.cjs"))}`,
  };
  try {
    box.repository();
    for (const [[program = "", ...args], input = ""] of COMMON_CALLS) {
      emptyFolder(folder);
      const { exitCode, stderr } = await box.run(program, args, { env, input });
      if (exitCode !== 0) throw new Error(`${[program, ...args].join(" ")} failed: ${stderr}`);
      afterEach({ dist: distOf(program), script: scriptFor(args), folder });
    }
  } finally {
    box.dispose();
  }
}

for (const program of readdirSync(BIN_DIR)) emptyFolder(verbsFolder(distOf(program)));

// The first round finds each verb's chunks.
const scripts = new Map<string, { dist: string; chunks: Set<string> }>();
await makeCalls(({ dist, script, folder }) => {
  const path = join(verbsFolder(dist), script);
  const loaded = readdirSync(folder).map((name) => name.replace(/\.v8$/, ""));
  scripts.set(path, { dist, chunks: new Set([...(scripts.get(path)?.chunks ?? []), ...loaded]) });
});

const sources = new Map(
  [...scripts].map(([path, { dist, chunks }]) => [path, scriptSource(dist, [...chunks])]),
);
const save = (path: string, cachedData: Buffer): void =>
  writeFileSync(path, packScript({ source: sources.get(path) ?? "", cachedData }));
for (const [path, source] of sources) save(path, new Script(source).createCachedData());

// In the second, each call starts from its verb's bytecode so far, and adds the functions that it runs.
await makeCalls(({ dist, script, folder }) =>
  save(join(verbsFolder(dist), script), readFileSync(join(folder, script))),
);
