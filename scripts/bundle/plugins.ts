import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import type { Plugin } from "rolldown";
import { cacheFolder, compileChunk } from "./code-cache.ts";

/** Makes the launcher executable, and saves the bytecode of every chunk that it may load. */
export function launchable(): Plugin {
  return {
    name: "launchable",
    writeBundle({ dir = "." }, bundle): void {
      chmodSync(`${dir}/bin.cjs`, 0o755);
      mkdirSync(cacheFolder(dir), { recursive: true });
      for (const file of Object.keys(bundle).filter((name) => name !== "bin.cjs")) {
        // V8 would leave functions uncompiled until their first call, and it accepts a cache only
        // if that was saved under the default flags.
        setFlagsFromString("--no-lazy");
        const script = compileChunk(`${dir}/${file}`);
        setFlagsFromString("--lazy");
        writeFileSync(`${cacheFolder(dir)}/${file}.v8`, script.createCachedData());
      }
    },
  };
}

/** Commander loads `child_process`, and with it Node's streams and sockets, for a feature we do not use. */
export function lazyChildProcess(): Plugin {
  const id = "\0lazy-child-process";
  return {
    name: "lazy-child-process",
    resolveId: {
      filter: { id: /^node:child_process$/ },
      handler: (_source, importer): string | null => (importer?.includes("/commander/") ? id : null),
    },
    load: {
      filter: { id: /lazy-child-process$/ },
      handler: (): string => 'exports.spawn = (...args) => require("node:child_process").spawn(...args);',
    },
  };
}
