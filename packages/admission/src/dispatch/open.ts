import { GitHub } from "@watchbill/github/client";
import type { TrackerOptions } from "../options.ts";
import { readToken } from "../store.ts";
import type { Tracker } from "../tracker.ts";
import { Dispatch } from "./api.ts";
import { Daemon } from "./daemon.ts";
import { DispatchTracker } from "./tracker.ts";

export async function openDispatch(
  dispatchUrl: string,
  daemonUrl: string,
  { session, operatorTokenFile }: TrackerOptions,
  github: GitHub = new GitHub(),
): Promise<Tracker> {
  const dispatch = new Dispatch(dispatchUrl, readToken("DISPATCH_TOKEN"), session || "admission");
  const daemon = new Daemon(daemonUrl, readToken("LEGION_OPERATOR_TOKEN", operatorTokenFile));
  const { project } = (await daemon.state()).daemon;
  return new DispatchTracker(project, dispatch, daemon, github);
}
