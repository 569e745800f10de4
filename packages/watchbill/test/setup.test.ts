import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { BIN_DIR, REPOSITORY, sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";

const CLAUDE = ".claude/settings.json";
const CODEX = ".codex/config.toml";
const OWN = {
  [CLAUDE]: '{\n\t// mine\n\t"permissions": { "allow": ["Read", "Bash(watchbill wait *)"] }\n}\n',
  [CODEX]: '# mine\nmodel = "gpt" # for now\n\n[mcp_servers.docs]\ncommand = "docs"\n',
  ".codex/hooks.json": '{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"mine"}]}]}}',
};

/** A home with these files, and a PATH on which no real client can be found. */
function home(files = OWN) {
  const box = sandbox();
  box.write(files, box.home);
  symlinkSync(process.execPath, join(box.root, "node"));
  box.env.PATH = `${BIN_DIR}:${box.root}`;
  return box;
}

const setup = (box, ...flags) => box.run("watchbill", ["setup", "--yes", ...flags]);

function snapshot(box, folder = box.home) {
  const names = readdirSync(folder, { recursive: true });
  return Object.fromEntries(
    names.map((name) => [name, statSync(join(folder, name)).isFile() && box.read(folder, name)]),
  );
}

test("setup keeps the user's settings, a second run changes nothing, and --remove restores every byte", async () => {
  const box = home();
  const before = snapshot(box);
  expect((await box.run("watchbill")).lines).toEqual([expect.stringContaining("watchbill setup")]);
  expect(await setup(box, "--unattended")).toMatchObject({ exitCode: 0, stderr: "" });
  expect((await box.run("watchbill")).lines).toEqual([expect.stringContaining("watchbill sit")]);
  const after = snapshot(box);
  expect(after[CLAUDE]).toMatch(/\/\/ mine.*"Read".*watchbill ask \*.*CLAUDE_FLEET_ROOT/s);
  expect(after[CODEX]).toMatch(/# mine\nmodel = "gpt" # for now.*hooks.json:session_start:1:0/s);
  expect(after[CLAUDE] + after[".codex/rules/watchbill.rules"]).not.toMatch(
    /answer\b(?<!for_answer)|resolve/,
  );
  const plugin = Object.entries(after).filter(([name]) => name.startsWith(".claude/skills/"));
  expect(JSON.stringify(plugin).length).toBeLessThan(1_000_000);

  expect((await setup(box, "--json")).json.changed).toEqual([]);
  expect(snapshot(box)).toEqual(after);

  await box.run("watchbill", ["ask", "Still here?"]);
  expect((await setup(box, "--remove")).exitCode).toBe(0);
  expect(snapshot(box)).toEqual(before);
  expect((await box.run("watchbill")).stdout).toContain("Still here?");
});

test("it shows the changes and asks once", async () => {
  const box = home();
  const before = snapshot(box);
  for (const input of ["", "n\n"]) {
    const declined = await box.run("watchbill", ["setup"], { input });
    expect(declined).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("--yes") });
    expect(declined.stdout).toMatch(/settings.json.*Bash\(watchbill ask \*\).*config.toml/s);
    expect(snapshot(box)).toEqual(before);
  }
  const agreed = await box.run("watchbill", ["setup"], { input: "y\n" });
  expect(agreed.stderr.match(/\[y\/N\]/g)).toHaveLength(1);
  expect(snapshot(box)).not.toEqual(before);
});

test("--remove keeps what was changed since, and a later run replaces only its own entries", async () => {
  const box = home({ [CLAUDE]: "{}", [CODEX]: "" });
  await setup(box, "--unattended");
  const edited = box.read(box.home, CLAUDE).replace('"allow": [', '"allow": [\n      "Edit",');
  box.write({ [CLAUDE]: edited, [CODEX]: `model = "new"\n${box.read(box.home, CODEX)}` }, box.home);
  box.env.CLAUDE_FLEET_ROOT = join(box.root, "moved");
  await setup(box, "--no-unattended");
  expect(box.readJson(box.home, CLAUDE).env).toEqual({ CLAUDE_FLEET_ROOT: join(box.root, "moved") });
  await setup(box, "--remove");
  expect(box.readJson(box.home, CLAUDE)).toEqual({ permissions: { allow: ["Edit"] } });
  expect(box.read(box.home, CODEX).trim()).toBe('model = "new"');
});

test("the user's own keys in a server entry outlast every run", async () => {
  const own = '[mcp_servers.watchbill]\ncommand = "watchbill"\nenv = { NTFY_TOKEN = "t" }\n';
  const box = home({ [CODEX]: own });
  await setup(box, "--unattended");
  const added = '\n[mcp_servers.watchbill.tools.ask_human]\napproval_mode = "approve"\n';
  box.write({ [CODEX]: box.read(box.home, CODEX) + added }, box.home);
  await setup(box, "--no-unattended");
  expect(box.read(box.home, CODEX)).toMatch(/NTFY_TOKEN = "t".*approval_mode = "approve"/s);
  expect(box.read(box.home, CODEX)).not.toContain("UNATTENDED");
  await setup(box, "--remove");
  expect(box.read(box.home, CODEX)).toMatch(/command = "watchbill".*NTFY_TOKEN = "t"/s);
});

test("a hook or server of ours that was edited is neither doubled nor left behind", async () => {
  const box = home({ [CODEX]: "" });
  const HOOKS = ".codex/hooks.json";
  const edit = () => {
    for (const file of [HOOKS, CODEX])
      box.write({ [file]: box.read(box.home, file).replace(/(": |= )(86400|660)\b/, "$1900") }, box.home);
  };
  await setup(box);
  edit();
  await setup(box);
  expect(box.readJson(box.home, HOOKS).hooks.PermissionRequest).toHaveLength(1);
  edit();
  await setup(box, "--remove");
  expect(snapshot(box)).toEqual({ ".codex": false, [CODEX]: "" });
});

test("doctor's advice mends a damaged record, and a shell with another fleet root", async () => {
  const box = home({ [CLAUDE]: "{}" });
  const record = join(box.home, ".claude/watchbill-setup.json");
  const fixes = async (env) =>
    (await box.run("watchbill", ["doctor", "--json"], { env })).json.checks.flatMap(({ fix }) => fix ?? []);
  await setup(box);
  expect(await fixes({ CLAUDE_FLEET_ROOT: "" })).toEqual([
    expect.stringContaining(`CLAUDE_FLEET_ROOT=${box.fleet}`),
  ]);
  box.write({ [record]: "{" });
  expect(await fixes()).toEqual([expect.stringContaining("Delete that file")]);
  rmSync(record);
  await setup(box);
  expect(await fixes()).toEqual([]);
});

test("it honours both clients' folder variables, and writes through a link with the file's own mode", async () => {
  const box = home({
    "dotfiles/settings.json": '{"model": "opus"}\n',
    "claude work/.keep": "",
    "codex/.keep": "",
  });
  Object.assign(box.env, {
    CLAUDE_CONFIG_DIR: join(box.home, "claude work"),
    CODEX_HOME: join(box.home, "codex"),
  });
  const [link, target] = [
    join(box.home, "claude work/settings.json"),
    join(box.home, "dotfiles/settings.json"),
  ];
  symlinkSync("../dotfiles/settings.json", link);
  chmodSync(target, 0o640);
  await setup(box);
  expect(readdirSync(box.home).sort()).toEqual(["claude work", "codex", "dotfiles"]);
  expect([lstatSync(link).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, 0o640]);
  expect(box.readJson(target).permissions.allow).toContain("Bash(watchbill ask *)");
  expect(box.read(box.home, "codex/config.toml")).toContain("mcp_servers.watchbill");
});

test.each([
  [CLAUDE, '{"permissions": ', CODEX],
  [CLAUDE, '{"permissions": {"allow": "Read"}}', CODEX],
  [CODEX, "model = \n", CLAUDE],
])("a broken %s is named and its client left alone: %j", async (file, text, other) => {
  const box = home({ ...OWN, [file]: text });
  const before = snapshot(box, dirname(join(box.home, file)));
  expect(await setup(box)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(file) });
  expect(snapshot(box, dirname(join(box.home, file)))).toEqual(before);
  expect(box.read(box.home, other)).toContain("watchbill");
});

test("from npx, the clients get a copy that outlives npm's cache", async () => {
  const box = home();
  const cached = join(box.root, "_npx/0123/node_modules/watchbill/dist");
  cpSync(join(REPOSITORY, "packages/watchbill/dist"), cached, { recursive: true });
  const stale = join(box.fleet, "program/node_modules/watchbill/dist/cache/left-by-an-earlier-release");
  box.write({ [stale]: "" });
  await box.run(join(cached, "bin.cjs"), ["setup", "--yes"]);
  expect(existsSync(stale)).toBe(false);
  rmSync(join(box.root, "_npx"), { recursive: true });
  const launcher = join(box.home, ".claude/skills/watchbill/bin/watchbill");
  expect(await box.run(launcher, ["ask", "There?"], { env: { PATH: "/nowhere" } })).toMatchObject({
    exitCode: 0,
  });
});

test("doctor names a broken link with the command that mends it, and asks nobody anything", async () => {
  const box = home({ [CLAUDE]: "{}" });
  const broken = async () => {
    const { exitCode, json } = await box.run("watchbill", ["doctor", "--json"]);
    expect(exitCode).toBe(json.ok ? 0 : 1);
    return json.checks.filter(({ ok }) => !ok);
  };
  expect(await broken()).toMatchObject([{ link: "Claude Code", fix: "watchbill setup" }]);
  await setup(box);
  expect(await broken()).toEqual([]);
  expect((await box.run("watchbill")).stdout).toContain("Nothing is waiting");

  box.write({ ".claude/skills/watchbill/bin/watchbill": "#!/bin/sh\nexec /gone/node\n" }, box.home);
  rmSync(box.fleet, { recursive: true, force: true });
  box.write({ [box.fleet]: "" });
  expect((await broken()).map(({ link }) => link)).toEqual(
    expect.arrayContaining(["Fleet root", "Claude Code"]),
  );
});

test("the help fits one screen, and a mistyped verb is an error", async () => {
  const box = sandbox();
  const { lines } = await box.run("watchbill", ["--help"]);
  expect(lines.length).toBeLessThanOrEqual(24);
  expect(await box.run("watchbill", ["stup"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("setup"),
  });
});
