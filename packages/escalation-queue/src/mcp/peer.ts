// Loopback is open to every user of the machine, so the system is asked whose a connection is.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Socket } from "node:net";
import { unlessMissing } from "@watchbill/shared/errors";

/** Whether the other end of a loopback connection belongs to this process's user. False if there is no telling. */
export function isOwnConnection({ remotePort, localPort }: Socket): boolean {
  try {
    const owners = (process.platform === "linux" ? ownersInProc : ownersByLsof)(
      remotePort ?? 0,
      localPort ?? 0,
    );
    // Two loopback addresses can use one pair of ports, so every match must be ours.
    return owners.length > 0 && owners.every((uid) => uid === process.geteuid?.());
  } catch {
    return false;
  }
}

function ownersInProc(from: number, to: number): number[] {
  const portOf = (address = ""): number => Number.parseInt(address.slice(-4), 16);
  return (
    ["tcp", "tcp6"]
      .flatMap((table) => unlessMissing(() => readFileSync(`/proc/net/${table}`, "utf8").split("\n")) ?? [])
      .map((row) => row.trim().split(/\s+/))
      .filter(([, local, remote]) => portOf(local) === from && portOf(remote) === to)
      // A socket that its process has closed has no inode, and is listed as root's.
      .map((columns) => (columns[9] === "0" ? -1 : Number(columns[7])))
  );
}

function ownersByLsof(from: number, to: number): number[] {
  const listing = execFileSync("lsof", ["-nP", `-iTCP:${from}`, "-Fun"], { encoding: "utf8", stdio: "pipe" });
  return listing
    .split(/^p/m)
    .filter((entry) => new RegExp(`^n.*:${from}->.*:${to}$`, "m").test(entry))
    .map((entry) => Number(/^u(\d+)/m.exec(entry)?.[1]));
}
