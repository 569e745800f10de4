import { warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { validate } from "@watchbill/shared/validate";
import { type Weights, weightsSchema } from "./rank.ts";
import { readPriorities } from "./store.ts";

/** The weights in the optional priorities.yaml. A broken file may reorder the list, but never hides it. */
export async function loadWeights(root: string): Promise<Weights> {
  try {
    const text = readPriorities(root);
    const given: unknown = text && (await import("yaml")).parse(text, { logLevel: "error" });
    return validate(weightsSchema, given || {}, "weights");
  } catch (error) {
    warn(`priorities.yaml is ignored: ${messageOf(error)}`);
    return weightsSchema.parse({});
  }
}
