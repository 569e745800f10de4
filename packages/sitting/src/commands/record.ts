import { withActionTag } from "@watchbill/escalations/wording";
import { recordPreparations } from "@watchbill/questions/preparations";
import { lines, type Outcome, readInput, warn } from "@watchbill/shared/cli";
import { codeOf, EXIT, isBadData, messageOf, WatchbillError } from "@watchbill/shared/errors";
import { canonicalPath } from "@watchbill/shared/files";
import { parseJson } from "@watchbill/shared/json";
import { findProjectRoot } from "@watchbill/shared/project/root";
import { type Preparation, preparationSchema } from "@watchbill/shared/schemas/preparation";
import { validate } from "@watchbill/shared/validate";
import { openContext } from "@watchbill/storage";

export async function run({ from, preparation }: { from: string; preparation?: string }): Promise<Outcome> {
  const context = await openContext();
  const path = preparation ?? context.storage.preparations.locate(findProjectRoot());
  try {
    const incoming = parsePreparations(await readInput(from), from === "-" ? "standard input" : from);
    const stored = new Set(
      await recordPreparations(context, preparation ? canonicalPath(path) : path, incoming),
    );
    for (const { item } of incoming.filter((one) => !stored.has(one))) {
      warn(`a newer preparation of ${item.at(-1)} is kept instead`);
    }
    const text = `recorded; ${stored.size} preparation(s) in ${path}`;
    return { output: lines([text], { total: stored.size, path }) };
  } catch (error) {
    if (!isBadData(error)) throw error;
    const details = { exitCode: EXIT.usage, hint: "Nothing was recorded." };
    throw new WatchbillError(codeOf(error) ?? "refused", messageOf(error), details);
  }
}

function parsePreparations(text: string, source: string): Preparation[] {
  const value = parseJson(text, source);
  const parse = (one: unknown, where: string): Preparation => {
    const preparation = validate(preparationSchema, one, where);
    return { ...preparation, options: preparation.options.map(withActionTag) };
  };
  if (!Array.isArray(value)) return [parse(value, source)];
  return value.map((one, index) => parse(one, `${source}, preparation ${index + 1}`));
}
