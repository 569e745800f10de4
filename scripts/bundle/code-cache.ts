/** V8 bytecode suits only the Node that made it, so its folder is named for that Node. */
export function cacheFolder(dist: string): string {
  return `${dist}/cache/${process.version}-${process.platform}-${process.arch}`;
}

/** The scripts that each hold every chunk of one common call. They are named for its verb. */
export function verbsFolder(dist: string): string {
  return `${cacheFolder(dist)}/verbs`;
}

/** The file in that folder for a command line: `ask`, `hook.start`, or `default` where it names no verb. */
export function scriptFor(args: readonly string[]): string {
  const [verb = "-", hook] = args;
  return `${verb === "hook" ? `hook.${hook}` : verb.startsWith("-") ? "default" : verb}.v8`;
}

/** ASCII source, whose value is some chunks by their ids, and the bytecode of that source. */
export interface CompiledScript {
  source: string;
  cachedData: Buffer;
}

const HEADER_BYTES = 8;

/** One file holds both, so a script costs one read. V8 would copy bytecode that was not aligned. */
export function packScript({ source, cachedData }: CompiledScript): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32LE(HEADER_BYTES + cachedData.length);
  return Buffer.concat([header, cachedData, Buffer.from(source)]);
}

export function unpackScript(file: Buffer): CompiledScript {
  const end = file.readUInt32LE();
  return { source: file.toString("latin1", end), cachedData: file.subarray(HEADER_BYTES, end) };
}
