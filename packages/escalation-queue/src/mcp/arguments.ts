// Models send numbers as text, lists as JSON text and "null" for what they mean to leave out. Where the
// meaning is plain it is taken. Anything else is left as it came, for the schema to refuse.
import { isJsonObject, type JsonObject } from "@watchbill/shared/json";

/** The part of JSON Schema that the tools' parameters use. */
export interface ParameterSchema {
  type?: unknown;
  items?: unknown;
  properties?: Record<string, unknown>;
  required?: string[];
}

export function normalizeArguments(given: JsonObject, schema: ParameterSchema): JsonObject {
  const { properties = {}, required = [] } = schema;
  const entries = Object.entries(given).flatMap(([sentAs, value]) => {
    // Replies call it `id`.
    const name =
      sentAs === "id" && "escalation_id" in properties && !given.escalation_id ? "escalation_id" : sentAs;
    if (!required.includes(name) && isLeftOut(value)) return [];
    return [[name, normalize(value, (properties[name] ?? {}) as ParameterSchema)]];
  });
  return Object.fromEntries(entries);
}

function isLeftOut(value: unknown): boolean {
  return value === null || (typeof value === "string" && /^(null|undefined)?$/i.test(value.trim()));
}

function normalize(value: unknown, schema: ParameterSchema): unknown {
  if (schema.type === undefined) return value;
  if (schema.type === "string") return asText(value);
  if (schema.type === "array") return asList(value, schema.items as ParameterSchema);
  return typeof value === "string"
    ? fromJsonText(schema.type === "boolean" ? value.toLowerCase() : value)
    : value;
}

function asText(value: unknown): unknown {
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  if (Array.isArray(value) && value.length === 1) return asText(value[0]);
  if (!isJsonObject(value)) return value;
  const parts = [value.label, value.text, value.description].filter((part) => !isLeftOut(part ?? null));
  const isOption = parts.length > 0 && parts.every((part) => typeof part !== "object");
  return isOption ? [...new Set(parts)].join(": ") : value;
}

function asList(value: unknown, items: ParameterSchema): unknown {
  const isText = typeof value === "string";
  const parsed = isText && /^\s*[[{]/.test(value) ? fromJsonText(value) : value;
  if (Array.isArray(parsed)) return parsed.map((item) => normalize(item, items));
  // "Yes, later" may be one item or two.
  return typeof parsed === "string" && /[,;|\n]|^\s*\[/.test(parsed) ? parsed : [normalize(parsed, items)];
}

function fromJsonText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
