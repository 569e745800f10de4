/** Where a sitting is read from, as the flags give it. Everything has a default. */
export interface Sources {
  projectRoot?: string[];
  decisionsRoot?: string;
  sessionsRoot?: string;
  handover?: string;
  preparation?: string;
  project?: string;
  ledger?: string;
  /** Default: the time of each call. */
  now?: number;
}
