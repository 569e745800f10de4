export interface Ruling {
  /** `drift` asks for one new investigation; `abort` leaves the task to a person. */
  verdict: "fresh" | "drift" | "abort";
  reason: string;
}

export function abort(reason: string): Ruling {
  return { verdict: "abort", reason };
}

export function drift(reason: string): Ruling {
  return { verdict: "drift", reason };
}
