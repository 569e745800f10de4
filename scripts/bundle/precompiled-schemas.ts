// Building and running the schemas of the records that every call reads took a tenth of a short call. So zod's
// own compiler turns them into plain functions here, and a schema is built only for a value that they refuse.
import { join } from "node:path";
import type { Plugin } from "rolldown";
import * as z from "zod/mini";
import { type $ZodType, compileFn } from "zod/v4/core";
import * as answer from "../../packages/shared/src/schemas/answer.ts";
import * as ask from "../../packages/shared/src/schemas/ask.ts";
import * as knownQueue from "../../packages/shared/src/schemas/known-queue.ts";

const SCHEMAS = join(import.meta.dirname, "../../packages/shared/src/schemas");

/** Each exports only schemas, and those hold no refinement or transform. */
const MODULES = new Map<string, Record<string, $ZodType>>([
  [join(SCHEMAS, "answer.ts"), answer],
  [join(SCHEMAS, "ask.ts"), ask],
  [join(SCHEMAS, "known-queue.ts"), knownQueue],
]);

const PREFIX = "\0precompiled:";

/** A default is a function to zod. So the parser requires every field, and leaves gaps to the schema. */
function withoutDefaults(schema: $ZodType): $ZodType {
  if (!(schema instanceof z.ZodMiniObject)) return schema;
  const fields = Object.entries(schema.shape).map(([name, field]) => [
    name,
    field instanceof z.ZodMiniDefault ? field.def.innerType : field,
  ]);
  return z.clone(schema, { ...schema.def, shape: Object.fromEntries(fields) });
}

/** zod hands its code, and the values that the code needs, to `Function`. */
export function parserSource(name: string, schema: $ZodType): string {
  let source = "";
  function capture(...parts: string[]): (...values: unknown[]) => object {
    return (_invalid, ...values) => {
      if (!values.every((value) => value instanceof Set)) throw new Error(`${name} holds a function`);
      const sets = values.map((set) => `, new Set(${JSON.stringify([...set])})`);
      source = `((${parts.slice(0, -1)}) => { ${parts.at(-1)} })(z.INVALID${sets.join("")})`;
      return {};
    };
  }
  const { Function: original } = globalThis;
  try {
    Object.assign(globalThis, { Function: capture });
    compileFn(withoutDefaults(schema));
  } finally {
    globalThis.Function = original;
  }
  return source;
}

function moduleSource(path: string): string {
  const exports = Object.entries(MODULES.get(path) ?? {}).map(([name, schema]) => {
    const original = `() => require(${JSON.stringify(path)}).${name}`;
    return `export const ${name} = /* @__PURE__ */ precompiled(${original}, ${parserSource(name, schema)});`;
  });
  const helper = JSON.stringify(join(import.meta.dirname, "precompiled.ts"));
  return [`import * as z from "zod/mini";`, `import { precompiled } from ${helper};`, ...exports].join("\n");
}

export function precompiledSchemas(): Plugin {
  return {
    name: "precompiled-schemas",
    resolveId: {
      filter: { id: /\/(answer|ask|known-queue)(\.ts)?$/ },
      async handler(source, importer = ""): Promise<string | null> {
        const { id = "" } = (await this.resolve(source, importer)) ?? {};
        return MODULES.has(id) && !importer.startsWith(PREFIX) ? PREFIX + id : null;
      },
    },
    load: {
      filter: { id: /^\0precompiled:/ },
      handler: (id): string => moduleSource(id.slice(PREFIX.length)),
    },
  };
}
