import { codeOf, messageOf, WatchbillError } from "@watchbill/shared/errors";
import { leaseHasPassed } from "../../fenced.ts";

/** The network's and the driver's codes, then SQLSTATEs: no link, a server that is stopping or full, a standby. */
const UNREACHABLE =
  /^(E(CONN|HOST|NET|PIPE|TIMEDOUT|NOTFOUND|AI_|NOENT|ADDR)|CONNECT|(QUERY|QUEUE)_TIMEOUT|08|57P|53300|25P03|25006)/;
const NO_SCHEMA = ["3F000", "42P01"];
const NOT_PERMITTED = "42501";
/** Raised by `watchbill.begin_write`, with the lease's name as its message. */
const FENCED = "WB001";

export function unreachable(address: string, reason: string): WatchbillError {
  return new WatchbillError(
    "database_unreachable",
    `could not read or write the database at ${address}: ${reason}`,
    {
      hint: "Check that it is running and that this host can reach it, then try again.",
    },
  );
}

/** One of our errors for one of the driver's. It has no cause, since that may hold a query's values. */
export function explain(error: unknown, address: string): WatchbillError {
  if (error instanceof WatchbillError) return error;
  const code = codeOf(error) ?? "";
  const reason = messageOf(error) || code;
  if (UNREACHABLE.test(code))
    return unreachable(address, /TIMEOUT/.test(code) ? "it does not answer" : reason);
  if (code === FENCED) return leaseHasPassed(reason);
  if (NO_SCHEMA.includes(code)) return notSetUp(address, "is not set up");
  if (code !== NOT_PERMITTED)
    return new WatchbillError("database_failed", `the database at ${address} failed: ${reason}`);
  return new WatchbillError("not_permitted", `the database at ${address} refused: ${reason}`, {
    hint: "A login needs the role watchbill_agent to ask, and watchbill_person to answer or to read a brief.",
  });
}

export function notSetUp(address: string, state: string): WatchbillError {
  return new WatchbillError("database_not_set_up", `the database at ${address} ${state}`, {
    hint: "Run `watchbill db init` as the database's owner.",
  });
}
