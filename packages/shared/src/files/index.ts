export { ensureFolder, ensureFolderOf, hasEntries, syncEarlierWrites, syncFolder } from "./folders.ts";
export { takeFolderOwner } from "./owner.ts";
export { canonicalPath, expandHome, isDirectory, isPresent, linkTarget } from "./paths.ts";
export { decodeText, listFolder, readJson, readJsonForRewrite, readText, tooLarge } from "./read.ts";
export { discard, sweepTemporaryFiles } from "./temporary.ts";
export type { WriteOptions } from "./write.ts";
export { createFile, moveFile, removeFile, replaceFile } from "./write.ts";
