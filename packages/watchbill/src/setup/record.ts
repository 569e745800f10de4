import { existsSync } from "node:fs";
import { join } from "node:path";
import { claudeFolder, codexFolder } from "@watchbill/shared/session/client-folders";

/** In a client's folder: what setup has done there. */
export const RECORD = "watchbill-setup.json";

export const isSetUp = (): boolean =>
  [claudeFolder(), codexFolder()].some((folder) => existsSync(join(folder, RECORD)));
