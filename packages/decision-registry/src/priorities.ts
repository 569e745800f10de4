import { join } from "node:path";
import { warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { readText } from "@watchbill/shared/files";
import { validate } from "@watchbill/shared/validate";
import { type Weights, weightsSchema } from "./rank.ts";

/** The weights in the optional priorities.yaml. A broken file may reorder the list, but never hides it. */
export async function loadWeights(root: string): Promise<Weights> {
  const path = join(root, "priorities.yaml");
  try {
    const text = readText(path);
    const given: unknown = text && (await import("yaml")).parse(text, { logLevel: "error" });
    return validate(weightsSchema, given || {}, "weights");
  } catch (error) {
    warn(`${path} is ignored: ${messageOf(error)}`);
    return weightsSchema.parse({});
  }
}
