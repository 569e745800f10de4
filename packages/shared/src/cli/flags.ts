/** Spread it into `option`. Its help must say what `findProjectRoot` does. */
export const PROJECT_ROOT_FLAG = [
  "--project-root <dir>",
  "the project (default: $PROJECT_ROOT, else this repository's main checkout)",
] as const;
