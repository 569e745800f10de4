import { readInput, textOrStdin } from "@watchbill/shared/cli";

export interface BodyOptions {
  body?: string;
  bodyFile?: string;
}

/** The text from `--body` or `--body-file`, or none. */
export function readBody({ body = "", bodyFile }: BodyOptions): Promise<string> {
  return bodyFile === undefined ? textOrStdin(body) : readInput(bodyFile);
}
