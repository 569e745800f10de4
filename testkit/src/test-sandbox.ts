import { onTestFinished } from "vitest";
import { type FileMap, Sandbox } from "./sandbox.ts";

/** A sandbox that lasts as long as the current test. */
export function sandbox(files: FileMap = {}): Sandbox {
  const box = new Sandbox(files);
  onTestFinished(() => box.dispose());
  return box;
}
