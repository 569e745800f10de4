// Preloaded into each process of a history. A signal sent from outside would mostly land in Node's
// start-up, so the process sends its own, at the Nth step of its real work: a change to a file, or a wait
// for a lock. It tells the scheduler on stderr.
const childProcess = require("node:child_process");
const fs = require("node:fs");

const [signal, count] = (process.env.HISTORY_FAULT ?? "").split("@");
let remaining = Number(count);

function announce(event) {
  fs.writeSync(2, `#${event}\n`);
}

function step(name) {
  if (--remaining !== 0) return;
  announce(`${signal} ${name}`);
  process.kill(process.pid, signal);
  announce("running");
}

function stepBefore(name, applies = () => true) {
  const call = fs[name];
  fs[name] = (...args) => {
    if (applies(...args)) step(name.replace("Sync", ""));
    return call(...args);
  };
}

stepBefore("openSync", (_path, flags) => flags === "wx");
for (const name of ["fsyncSync", "renameSync", "linkSync", "unlinkSync", "futimesSync"]) stepBefore(name);

const { spawn } = childProcess;
childProcess.spawn = (program, ...rest) => {
  const child = spawn(program, ...rest);
  if (program !== "flock") return child;
  step("flock");
  announce("waiting");
  return child.on("exit", () => announce("running"));
};
