#!/usr/bin/env node
// Becomes every package's dist/bin.cjs. Compiling is a quarter of a short call, and Node 20 has no
// compile cache, so this runs the bundle from bytecode that the build saved. Any other Node loads the
// same files in the ordinary way.
import { existsSync, readFileSync } from "node:fs";
import { Script } from "node:vm";
import { cacheFolder, unpackChunk } from "./code-cache.ts";

const cache = cacheFolder(__dirname);
const loaded = new Map<string, { exports: unknown }>();

function requireFromCache(id: string): unknown {
  if (!id.startsWith("./")) return process.getBuiltinModule(id) ?? require(id);
  let chunk = loaded.get(id);
  if (chunk === undefined) {
    chunk = { exports: {} };
    loaded.set(id, chunk);
    const filename = __dirname + id.slice(1);
    const { source, cachedData } = unpackChunk(readFileSync(`${cache}${id.slice(1)}.v8`));
    const script = new Script(source, { filename, cachedData });
    script.runInThisContext()(chunk.exports, requireFromCache, chunk, filename, __dirname);
  }
  return chunk.exports;
}

(existsSync(cache) ? requireFromCache : require)("./main.cjs");
