import { cpSync } from "node:fs";
import { defineConfig } from "rolldown";
import withDocket from "../docket/rolldown.config.ts";

// `setup` installs the plugin from beside the binary, so that it works however the binary was installed.
const copyPlugin = (): void => cpSync("../../skills", "dist/plugin", { recursive: true });

export default defineConfig(
  withDocket.map((config) => ({
    ...config,
    plugins: [config.plugins, { name: "plugin-files", writeBundle: copyPlugin }],
  })),
);
