/** V8 bytecode suits only the Node that made it, so its folder is named for that Node. */
export function cacheFolder(dist: string): string {
  return `${dist}/cache/${process.version}-${process.platform}-${process.arch}`;
}

/** A chunk's source, as a function of its module variables, and the bytecode of that source. The source is ASCII. */
export interface CompiledChunk {
  source: string;
  cachedData: Buffer;
}

const HEADER_BYTES = 8;

/** One file holds both, so a chunk costs one read. V8 would copy bytecode that was not aligned. */
export function packChunk({ source, cachedData }: CompiledChunk): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32LE(HEADER_BYTES + cachedData.length);
  return Buffer.concat([header, cachedData, Buffer.from(source)]);
}

export function unpackChunk(file: Buffer): CompiledChunk {
  const end = file.readUInt32LE();
  return { source: file.toString("latin1", end), cachedData: file.subarray(HEADER_BYTES, end) };
}
