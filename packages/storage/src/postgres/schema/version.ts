/** The number of migrations in init.ts. It stands apart so that a client need not load them. */
export const SCHEMA_VERSION = 1;
