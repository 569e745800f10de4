import { readFileSync } from "node:fs";
import { Script } from "node:vm";

/** V8 bytecode suits only the Node that made it, so its folder is named for that Node. */
export function cacheFolder(dist: string): string {
  return `${dist}/cache/${process.version}-${process.platform}-${process.arch}`;
}

/** Compiles a CommonJS file to a function of its module variables, as Node's own loader does. */
export function compileChunk(filename: string, cachedData?: Buffer): Script {
  const source = readFileSync(filename, "utf8").replace(/^#!/, "//");
  return new Script(`(function (exports, require, module, __filename, __dirname) {${source}\n})`, {
    filename,
    cachedData,
  });
}
