export { canonicalPath, isDirectory } from "./paths.ts";
export { decodeText, listFolder, readJson, readJsonForRewrite, readText } from "./read.ts";
export { sweepTemporaryFiles } from "./temporary.ts";
export type { WriteOptions } from "./write.ts";
export { createFile, ensureFolder, moveFile, removeFile, replaceFile, syncFolder } from "./write.ts";
