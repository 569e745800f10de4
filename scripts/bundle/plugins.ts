import { chmodSync, existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import type { Plugin, ResolvedId } from "rolldown";
import { ADDON_FILE } from "../../packages/shared/src/lock/addon.ts";
import { cacheFolder, packScript } from "./code-cache.ts";
import { scriptSource } from "./script-source.ts";

/** A package's shell script that must run before Node does. It ends by starting Node on its own file. */
const PRELUDE = "src/prelude.sh";

/** The second line does nothing in either language, and opens a comment in JavaScript. */
function startWithShell(launcher: string): void {
  const script = readFileSync(launcher, "utf8").replace(/^#!.*\n/, "");
  writeFileSync(launcher, `#!/bin/sh\n":" /*\n${readFileSync(PRELUDE, "utf8")}*/;\n${script}`);
}

function compile(source: string): Buffer {
  // V8 would leave functions uncompiled until their first call, and it accepts a cache only
  // if that was saved under the default flags.
  setFlagsFromString("--no-lazy");
  const script = new Script(source);
  setFlagsFromString("--lazy");
  return packScript({ source, cachedData: script.createCachedData() });
}

/** Makes the launcher executable, and saves the bytecode of every chunk that it may load. */
export function launchable(): Plugin {
  return {
    name: "launchable",
    writeBundle({ dir = "." }, bundle): void {
      if (existsSync(PRELUDE)) startWithShell(`${dir}/bin.cjs`);
      chmodSync(`${dir}/bin.cjs`, 0o755);
      mkdirSync(cacheFolder(dir), { recursive: true });
      for (const file of Object.keys(bundle).filter((name) => name.endsWith(".cjs") && name !== "bin.cjs")) {
        writeFileSync(`${cacheFolder(dir)}/${file}.v8`, compile(scriptSource(dir, [file])));
      }
    },
  };
}

/** Copies the lock's addon beside the bundle. Like the bytecode, it suits only the Node that builds. */
export function lockAddon(): Plugin {
  const path = `${import.meta.dirname}/../../node_modules/fs-ext-extra-prebuilt/binaries/${ADDON_FILE}`;
  return {
    name: "lock-addon",
    buildEnd(): void {
      if (process.platform !== "linux" || !existsSync(path)) return;
      const originalFileName = realpathSync(path);
      this.emitFile({ type: "asset", fileName: ADDON_FILE, originalFileName, source: readFileSync(path) });
    },
  };
}

/** Modules of Node's that a library loads for a feature that most calls do not use, and the library. */
const RARELY_USED = new Map([
  ["node:child_process", "/commander/"],
  ["tls", "/node_modules/postgres/"],
]);

/** Loads each of those on its first use. */
export function lazyBuiltins(): Plugin {
  const prefix = "\0lazy:";
  return {
    name: "lazy-builtins",
    resolveId: {
      filter: { id: [...RARELY_USED.keys()].map((name) => new RegExp(`^${name}$`)) },
      handler: (name, importer): string | null =>
        importer?.includes(`${RARELY_USED.get(name)}`) ? prefix + name : null,
    },
    load: {
      filter: { id: /^\0lazy:/ },
      handler: (id): string =>
        `module.exports = new Proxy({}, { get: (_, key) => require("${id.slice(prefix.length)}")[key] });`,
    },
  };
}

/** The wrapping library makes a segmenter as it loads. That takes 10 ms, and only a long non-ASCII word needs it. */
export function lazySegmenter(): Plugin {
  const onFirstUse = "{ segment(text) { return (this.made ??= new Intl.Segmenter()).segment(text); } }";
  return {
    name: "lazy-segmenter",
    transform: {
      filter: { id: /\/fast-wrap-ansi\// },
      handler: (code): string => code.replace("new Intl.Segmenter()", onFirstUse),
    },
  };
}

/**
 * The MCP SDK uses nearly all of zod, and a module is kept whole in one chunk. With a copy of its own,
 * the SDK no longer triples the zod that every other verb loads.
 */
export function separateZodForMcp(): Plugin {
  const copy = "?mcp";
  return {
    name: "separate-zod-for-mcp",
    resolveId: {
      async handler(source, importer = ""): Promise<ResolvedId | null> {
        const fromSdk = /^zod\b/.test(source) && /modelcontextprotocol|zod-to-json-schema/.test(importer);
        if (!fromSdk && !importer.endsWith(copy)) return null;
        const resolved = await this.resolve(source, importer.replace(copy, ""));
        return resolved && { ...resolved, id: resolved.id + copy };
      },
    },
    load: {
      filter: { id: /\?mcp$/ },
      handler: (id): string => readFileSync(id.replace(copy, ""), "utf8"),
    },
  };
}
