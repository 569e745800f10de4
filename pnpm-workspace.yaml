packages:
  - packages/*
  - testkit
  - e2e
  - bench

engineStrict: true

# Later versions, which the MCP SDK would pick, need Node 22.
overrides:
  "@hono/node-server": ^1.19.9

catalog:
  "@modelcontextprotocol/sdk": 1.32.3
  "@photostructure/sqlite": 1.2.1
  chalk: 5.6.2
  commander: 14.0.3
  execa: 9.6.1
  fast-wrap-ansi: 0.2.4
  proper-lockfile: 4.1.2
  yaml: 2.9.1
  zod: 4.6.7

# Their binaries come prebuilt, so the install scripts have nothing to do.
ignoredBuiltDependencies:
  - "@photostructure/sqlite"
  - esbuild
  - fs-ext-extra-prebuilt
