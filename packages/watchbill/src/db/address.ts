import { UsageError } from "@watchbill/shared/errors";
import { settingsPath } from "@watchbill/shared/settings";
import { databaseUrl } from "@watchbill/storage/database-url";

export function requiredUrl(): string {
  const url = databaseUrl();
  if (url !== undefined) return url;
  throw new UsageError(
    "no database is set",
    `Set WATCHBILL_DATABASE_URL, or database_url in ${settingsPath()}.`,
  );
}
