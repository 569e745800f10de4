import { copyFileSync, readdirSync } from "node:fs";
import { defineConfig } from "rolldown";
import binary from "../../rolldown.config.ts";
import { licences } from "../../scripts/bundle/licences.ts";

// For a binary that serves the docket, and run from that binary's folder.
const PAGE = "../docket/src/page";

function copyStaticFiles(): void {
  for (const name of readdirSync(PAGE).filter((file) => /\.(html|css|svg)$/.test(file))) {
    copyFileSync(`${PAGE}/${name}`, `dist/page/${name}`);
  }
}

// The page comes second, because the binary's build empties dist.
export default defineConfig([
  binary,
  {
    input: `${PAGE}/main.tsx`,
    tsconfig: `${PAGE}/tsconfig.json`,
    platform: "browser",
    output: { dir: "dist/page" },
    plugins: [licences(), { name: "static-files", writeBundle: copyStaticFiles }],
  },
]);
