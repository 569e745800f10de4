import { defineConfig } from "rolldown";
import { licences } from "./scripts/bundle/licences.ts";
import {
  launchable,
  lazyBuiltins,
  lazySegmenter,
  lockAddon,
  separateZodForMcp,
} from "./scripts/bundle/plugins.ts";
import { precompiledSchemas } from "./scripts/bundle/precompiled-schemas.ts";

// One configuration for every package, run from the package's folder. CommonJS starts faster than
// ESM, and each dynamic import becomes a chunk that only the verb that needs it pays for.
export default defineConfig({
  input: { bin: "../../scripts/bundle/launcher.ts", main: "src/bin.ts" },
  platform: "node",
  external: ["@photostructure/sqlite"],
  output: {
    dir: "dist",
    format: "cjs",
    cleanDir: true,
    entryFileNames: "[name].cjs",
    chunkFileNames: "[name].cjs",
    comments: { legal: true, annotation: false, jsdoc: false },
    dynamicImportInCjs: false,
  },
  plugins: [
    lazyBuiltins(),
    lazySegmenter(),
    separateZodForMcp(),
    precompiledSchemas(),
    lockAddon(),
    licences(),
    launchable(),
  ],
});
