import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "rolldown";

const OUR_LICENCE = join(import.meta.dirname, "../../LICENSE");
const PACKAGE_FOLDER = /^\/.*\/node_modules\/(@[^/]+\/)?[^/]+/;

function noticeOf(folder: string): string {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^((un)?licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} has no licence file, so it cannot be bundled`);
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`${name} ${version}`, ...texts].join("\n\n");
}

/** Writes dist/LICENSES.txt: our licence, then that of every package whose code is in the bundle. */
export function licences(): Plugin {
  return {
    name: "licences",
    generateBundle(_options, bundle): void {
      const modules = Object.values(bundle).flatMap((file) =>
        file.type === "chunk" ? file.moduleIds : file.originalFileNames,
      );
      const folders = new Set(modules.flatMap((id) => PACKAGE_FOLDER.exec(id)?.[0] ?? []));
      const ours = `Watchbill\n\n${readFileSync(OUR_LICENCE, "utf8").trim()}`;
      const source = [ours, ...[...folders].map(noticeOf).sort()].join(`\n\n${"-".repeat(79)}\n\n`);
      this.emitFile({ type: "asset", fileName: "LICENSES.txt", source: `${source}\n` });
    },
  };
}
