import { join } from "node:path";
import { warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { canonicalPath, readText } from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";
import { validate } from "@watchbill/shared/validate";
import { type Weights, weightsSchema } from "../rank.ts";

/** The weights in the optional priorities.yaml. A broken file may reorder the list, but never hides it. */
export async function loadWeights(root: string | undefined): Promise<Weights> {
  try {
    const text = readText(join(root ? canonicalPath(root) : fleetRoot(), "priorities.yaml"));
    const given: unknown = text && (await import("yaml")).parse(text, { logLevel: "error" });
    return validate(weightsSchema, given || {}, "weights");
  } catch (error) {
    warn(`priorities.yaml is ignored: ${messageOf(error)}`);
    return weightsSchema.parse({});
  }
}
