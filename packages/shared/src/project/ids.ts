import { loadProjectConfig } from "./config.ts";

/** The names that a project's config gives it, beside its folder's. None if the config cannot be read. */
export async function configuredIds(projectRoot: string | undefined): Promise<string[]> {
  const config =
    projectRoot === undefined ? undefined : await loadProjectConfig(projectRoot).catch(() => undefined);
  return [config?.project_id, config?.fused_memory.project_id].flatMap((id) => id || []);
}
