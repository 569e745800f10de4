#!/usr/bin/env node
// Becomes every package's dist/bin.cjs. Compiling is a quarter of a short call, and Node 20 has no
// compile cache, so this runs the bundle from bytecode that the build saved. Any other Node loads the
// same files in the ordinary way.
import { existsSync, readFileSync } from "node:fs";
import { Script } from "node:vm";
import { cacheFolder, scriptFor, unpackScript, verbsFolder } from "./code-cache.ts";

const cache = cacheFolder(__dirname);
const chunks: Record<string, (...moduleVariables: unknown[]) => void> = {};
const modules = new Map<string, { exports: unknown }>();

function addChunks(filename: string): void {
  const { source, cachedData } = unpackScript(readFileSync(filename));
  Object.assign(chunks, new Script(source, { filename, cachedData }).runInThisContext());
}

function requireFromCache(id: string): unknown {
  if (!id.startsWith("./")) return process.getBuiltinModule(id) ?? require(id);
  let loaded = modules.get(id);
  if (loaded === undefined) {
    loaded = { exports: {} };
    modules.set(id, loaded);
    if (chunks[id] === undefined) addChunks(`${cache}${id.slice(1)}.v8`);
    chunks[id]?.(loaded.exports, requireFromCache, loaded, __dirname + id.slice(1), __dirname);
  }
  return loaded.exports;
}

function startFromCache(id: string): void {
  const script = scriptFor(process.argv.slice(2));
  const path = `${verbsFolder(__dirname)}/${script}`;
  // The name comes from the caller, so it must not lead out of the folder.
  if (/^[a-z][\w.-]*$/.test(script) && existsSync(path)) addChunks(path);
  requireFromCache(id);
}

(existsSync(cache) ? startFromCache : require)("./main.cjs");
