import { UsageError } from "@watchbill/shared/errors";
import { readText } from "@watchbill/shared/files";

/** The `Authorization` header for the token in a file. */
export function bearerFrom(path: string): string {
  const token = readText(path)?.trim();
  if (token === undefined) throw new UsageError(`the token file ${path} does not exist`);
  if (!/^[!-~]+$/.test(token))
    throw new UsageError(`${path} must hold one token: printable ASCII, no spaces`);
  return `Bearer ${token}`;
}
