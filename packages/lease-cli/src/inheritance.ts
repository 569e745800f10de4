/** What a command would have inherited from our caller, had Node not come between them. */
export interface Inheritance {
  descriptors: number[];
  /** By the names that a shell uses, such as `HUP`. */
  ignoredSignals: string[];
  env: NodeJS.ProcessEnv;
}

/** Reads what prelude.sh noted. */
export function readInheritance(): Inheritance {
  const { WATCHBILL_INHERITED = "", WATCHBILL_ODD_VARIABLES = "", ...env } = process.env;
  for (const entry of Buffer.from(WATCHBILL_ODD_VARIABLES, "base64").toString().split("\0")) {
    const equals = entry.indexOf("=");
    if (equals > 0) env[entry.slice(0, equals)] = entry.slice(equals + 1);
  }
  const words = WATCHBILL_INHERITED.split(" ");
  return {
    descriptors: words.filter((word) => /^\d+$/.test(word)).map(Number),
    ignoredSignals: words.filter((word) => /^[A-Z]+\d?$/.test(word)),
    env,
  };
}
