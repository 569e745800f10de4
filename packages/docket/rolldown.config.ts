import { cpSync } from "node:fs";
import { defineConfig } from "rolldown";
import binary from "../../rolldown.config.ts";

// For a binary that serves the docket, and run from that binary's folder.
const PAGE = "../docket/src/page";

function copyStaticFiles(): void {
  cpSync(PAGE, "dist/page", { recursive: true, filter: (path) => !/\.(ts|json)$/.test(path) });
}

// The page comes second, because the binary's build empties dist.
export default defineConfig([
  binary,
  {
    input: `${PAGE}/main.ts`,
    platform: "browser",
    output: { dir: "dist/page" },
    plugins: [{ name: "static-files", writeBundle: copyStaticFiles }],
  },
]);
