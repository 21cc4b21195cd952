import { createHash } from "node:crypto";
import { closeSync, openSync, readSync } from "node:fs";
import { crc32, deflateSync, inflateSync } from "node:zlib";
import { applyDelta } from "./deltas.js";

export interface GitObject {
  readonly type: "blob" | "tree" | "commit";
  readonly body: Buffer;
}

const TYPE_CODES = { commit: 1, tree: 2, blob: 3 } as const;
const IDS_AT = 8 + 256 * 4;
const sha1 = (bytes: Buffer): Buffer => createHash("sha1").update(bytes).digest();

/** Fast, with buffers no larger than the input needs: most objects are tiny. */
export function compress(bytes: Buffer): Buffer {
  const small = bytes.length < 4096 ? { windowBits: 12, memLevel: 5, chunkSize: bytes.length + 64 } : {};
  return deflateSync(bytes, { level: 1, ...small });
}

export function packEntry({ type, body }: GitObject): Buffer {
  const header = [(TYPE_CODES[type] << 4) | (body.length & 15)];
  for (let rest = body.length >>> 4; rest > 0; rest >>>= 7) {
    header.push((header.pop() ?? 0) | 128, rest & 127);
  }
  return Buffer.concat([Buffer.from(header), compress(body)]);
}

/** A version 2 pack of `packEntry` values by id, under 2 GiB, and its index. */
export function buildPack(entries: ReadonlyMap<string, Buffer>): { name: string; pack: Buffer; index: Buffer } {
  const sorted = [...entries].sort(([a], [b]) => (a < b ? -1 : 1));
  const count = sorted.length;
  const header = Buffer.from("PACK\0\0\0\x02\0\0\0\0", "latin1");
  header.writeUInt32BE(count, 8);
  const pack = Buffer.concat([header, ...sorted.map(([, entry]) => entry), Buffer.alloc(20)]);
  const checksum = sha1(pack.subarray(0, -20));
  checksum.copy(pack, pack.length - 20);

  const index = Buffer.alloc(IDS_AT + count * 28 + 40);
  index.write("ff744f6300000002", "hex");
  let offset = header.length;
  sorted.forEach(([id, entry], position) => {
    index.writeUInt32BE(position + 1, 8 + Number.parseInt(id.slice(0, 2), 16) * 4);
    index.write(id, IDS_AT + position * 20, "hex");
    index.writeUInt32BE(crc32(entry), IDS_AT + count * 20 + position * 4);
    index.writeUInt32BE(offset, IDS_AT + count * 24 + position * 4);
    offset += entry.length;
  });
  for (let at = 12; at < IDS_AT; at += 4) {
    index.writeUInt32BE(Math.max(index.readUInt32BE(at), index.readUInt32BE(at - 4)), at);
  }
  checksum.copy(index, index.length - 40);
  sha1(index.subarray(0, -20)).copy(index, index.length - 20);
  return { name: `pack-${checksum.toString("hex")}`, pack, index };
}

/** False for an index that was cut short. */
export const isWholeIndex = (index: Buffer): boolean =>
  index.length >= IDS_AT && index.length >= IDS_AT + index.readUInt32BE(IDS_AT - 4) * 28;

/** Where an object starts in the pack that `index` describes. */
export function offsetIn(index: Buffer, id: string): number | undefined {
  const wanted = Buffer.from(id, "hex");
  const first = wanted.readUInt8(0);
  const count = index.readUInt32BE(IDS_AT - 4);
  let low = first === 0 ? 0 : index.readUInt32BE(4 + first * 4);
  let high = index.readUInt32BE(8 + first * 4);
  while (low < high) {
    const middle = (low + high) >>> 1;
    const order = wanted.compare(index, IDS_AT + middle * 20, IDS_AT + middle * 20 + 20);
    if (order < 0) high = middle;
    else if (order > 0) low = middle + 1;
    else {
      const offset = index.readUInt32BE(IDS_AT + count * 24 + middle * 4);
      return offset < 2 ** 31 ? offset : Number(index.readBigUInt64BE(IDS_AT + count * 28 + (offset - 2 ** 31) * 8));
    }
  }
  return undefined;
}

const OFFSET_DELTA = 6;
const NAMED_DELTA = 7;

/** One entry of a pack, inflated. For a delta, `baseAt` is where the entry that it changes begins. */
function readEntry(fd: number, offset: number): { bytes: Buffer; baseAt?: number } | undefined {
  const header = Buffer.alloc(20);
  readSync(fd, header, 0, header.length, offset);
  const type = (header.readUInt8(0) >> 4) & 7;
  if (type === NAMED_DELTA) return undefined;
  let size = header.readUInt8(0) & 15;
  let length = 1;
  for (; header.readUInt8(length - 1) & 128; length++) size += (header.readUInt8(length) & 127) * 2 ** (7 * length - 3);
  let distance = -1;
  for (let more = type === OFFSET_DELTA; more; more = header.readUInt8(length++) >= 128)
    distance = (distance + 1) * 128 + (header.readUInt8(length) & 127);
  // Deflate never grows its input by more than this.
  const stream = Buffer.allocUnsafe(Math.ceil(size * 1.15) + 64);
  const bytes = inflateSync(stream.subarray(0, readSync(fd, stream, 0, stream.length, offset + length)));
  if (type !== OFFSET_DELTA) return { bytes };
  if (distance < 1 || distance > offset) throw new Error("A delta has no base in its pack.");
  return { bytes, baseAt: offset - distance };
}

/** The body of a packed object, or `undefined` if it is a delta that names its base by id, as in a fetched pack. */
export function readPacked(pack: string, offset: number): Buffer | undefined {
  const fd = openSync(pack, "r");
  try {
    const deltas: Buffer[] = [];
    let entry = readEntry(fd, offset);
    for (; entry?.baseAt !== undefined; entry = readEntry(fd, entry.baseAt)) deltas.push(entry.bytes);
    return entry && deltas.reduceRight(applyDelta, entry.bytes);
  } finally {
    closeSync(fd);
  }
}
