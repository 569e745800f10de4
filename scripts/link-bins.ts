// Links every built binary into .bin/, so that one PATH entry serves tests, examples and people.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";

rmSync(".bin", { recursive: true, force: true });
mkdirSync(".bin");
for (const folder of readdirSync("packages")) {
  const manifest = join("packages", folder, "package.json");
  if (!existsSync(manifest)) continue;
  const { bin = {} }: { bin?: Record<string, string> } = JSON.parse(readFileSync(manifest, "utf8"));
  for (const [name, file] of Object.entries(bin)) {
    symlinkSync(join("..", "packages", folder, file), join(".bin", name));
  }
}
