import { WatchbillError } from "@watchbill/shared/errors";
import type { TransactionSql } from "postgres";
import { Connection, checkVersion } from "../client/connection.ts";
import { ROLES } from "./roles.ts";
import { TABLES } from "./tables.ts";
import { SCHEMA_VERSION } from "./version.ts";

/** A released migration is never edited: add one, and raise SCHEMA_VERSION. */
const MIGRATIONS = [TABLES + ROLES];
const OLDEST_SERVER = 13;

export interface Initialised {
  database: string;
  schema: number;
  changed: boolean;
}

/** Creates or migrates the schema in one transaction. A second caller waits, and then finds nothing to do. */
export async function initDatabase(url: string): Promise<Initialised> {
  const connection = new Connection(url, { patient: true, anySchema: true });
  const migrate = async (sql: TransactionSql): Promise<boolean> => {
    await sql`select pg_advisory_xact_lock(hashtext('watchbill'), 0)`;
    const version = await versionOf(sql, connection.address);
    checkVersion(connection.address, version);
    if (version === SCHEMA_VERSION) return false;
    for (const migration of MIGRATIONS.slice(version)) await sql.unsafe(migration);
    await sql`update watchbill.schema_version set version = ${SCHEMA_VERSION}`;
    return true;
  };
  try {
    const changed = await connection.use(({ main }) => main.begin("isolation level read committed", migrate));
    return { database: connection.address, schema: SCHEMA_VERSION, changed };
  } catch (cause) {
    const error = connection.fail(cause);
    if (error.code !== "not_permitted") throw error;
    const hint = "Use a login that owns the database and may create roles.";
    throw new WatchbillError(error.code, error.message, { hint });
  } finally {
    await connection.close();
  }
}

async function versionOf(sql: TransactionSql, address: string): Promise<number> {
  const [server] = await sql`
    select current_setting('server_version_num')::int / 10000 as major, current_setting('server_encoding') as encoding,
      exists (select from pg_namespace where nspname = 'watchbill') as is_set_up`;
  if (server?.major < OLDEST_SERVER || server?.encoding !== "UTF8") {
    const found = `PostgreSQL ${server?.major} in ${server?.encoding}`;
    throw new WatchbillError("unsuitable_database", `the database at ${address} is ${found}`, {
      hint: `Use PostgreSQL ${OLDEST_SERVER} or later, and \`createdb --encoding=UTF8 --template=template0\`.`,
    });
  }
  return server.is_set_up ? (await sql`select version from watchbill.schema_version`)[0]?.version : 0;
}
