/** The name as it appears in the lease's file name. Two names with one safe form are one lease. */
export function safeName(name: string): string {
  return name.replace(/[^\w.#-]/gu, "-");
}
