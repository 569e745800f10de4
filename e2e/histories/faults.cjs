// Preloaded into each process of a history. A signal sent from outside would mostly land in Node's
// start-up, so the process sends its own, at the Nth step of its real work: a change to a file, a wait for
// a lock, a message to the database, or printing. It tells the scheduler on stderr.
const childProcess = require("node:child_process");
const fs = require("node:fs");

function announce(event) {
  fs.writeSync(2, `#${event}\n`);
}

// The count is kept in the environment, which a worker replaces for each operation.
function step(name) {
  if (!process.env.HISTORY_FAULT) return;
  const [signal, remaining] = process.env.HISTORY_FAULT.split("@");
  process.env.HISTORY_FAULT = `${signal}@${remaining - 1}`;
  if (remaining !== "1") return;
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
stepBefore("writeSync", (descriptor) => descriptor === 1);
for (const name of ["fsyncSync", "renameSync", "linkSync", "unlinkSync", "futimesSync"]) stepBefore(name);

const { spawn } = childProcess;
childProcess.spawn = (program, ...rest) => {
  const child = spawn(program, ...rest);
  if (program !== "flock") return child;
  step("flock");
  announce("waiting");
  return child.on("exit", () => announce("running"));
};

if (process.env.WATCHBILL_DATABASE_URL) {
  const { Socket } = require("node:net");
  const { connect } = Socket.prototype;
  Socket.prototype.connect = function (...args) {
    connect.apply(this, args);
    this.write = (bytes, ...rest) => {
      // The first byte says what a message is, and these two only log in.
      if (!"\0p".includes(String.fromCharCode(bytes[0]))) step("query");
      return Socket.prototype.write.call(this, bytes, ...rest);
    };
    return this;
  };
}
