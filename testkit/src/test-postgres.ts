import { afterAll, beforeAll } from "vitest";
import { needs } from "./needs.ts";
import { findPostgres, type PostgresOptions, PostgresServer } from "./postgres.ts";

export interface TestDatabase {
  server: PostgresServer;
  name: string;
  /** For the login `person`, `agent`, `other_agent` or `owner`. */
  url: (login: string, address?: string) => string;
  /** As that login, or as the superuser. */
  sql: (text: string, login?: string) => Promise<string>;
}

/** A group of tests that share a server of their own. Each call of `newDatabase` gives one that is set up. */
export function needsPostgres(
  title: string,
  define: (newDatabase: () => Promise<TestDatabase>) => void,
  options?: PostgresOptions,
): void {
  const group = (): void => {
    let server: PostgresServer;
    let template: string;
    beforeAll(async () => {
      server = await PostgresServer.start(options);
      template = await server.setUp();
    }, 120_000);
    afterAll(() => server?.dispose());
    define(async () => {
      const name = await server.createDatabase(template);
      return {
        server,
        name,
        url: (login, address) => server.url(name, login, address),
        sql: (text, login) => server.sql(name, text, login),
      };
    });
  };
  needs("PostgreSQL", title, group, () => findPostgres("initdb"));
}
