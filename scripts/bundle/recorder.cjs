// @ts-check
// Preloaded into a binary. At its exit, this saves the bytecode of each script that the launcher ran, with
// every function that V8 has compiled by then, in `recordings` in the call's scratch home.
const { writeFileSync } = require("node:fs");
const { homedir } = require("node:os");
const { basename, join } = require("node:path");
const v8 = require("node:v8");
const vm = require("node:vm");

// A brief turns the optimizer off, and V8 accepts only bytecode that was saved under the default flags.
v8.setFlagsFromString = () => {};

/** @type {Map<string, vm.Script>} */
const scripts = new Map();

vm.Script = class extends vm.Script {
  /**
   * @param {string} source
   * @param {{ filename: string }} options
   */
  constructor(source, options) {
    super(source, options);
    scripts.set(basename(options.filename), this);
  }
};

process.on("exit", () => {
  for (const [name, script] of scripts) {
    writeFileSync(join(homedir(), "recordings", name), script.createCachedData());
  }
});
