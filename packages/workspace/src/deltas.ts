/** Builds an object from its `base` and a delta in git's format: two sizes, then parts to copy or to insert. */
export function applyDelta(base: Buffer, delta: Buffer): Buffer {
  let at = 0;
  const size = (): number => {
    let value = 0;
    for (let scale = 1, byte = 128; byte & 128; scale *= 128) {
      byte = delta.readUInt8(at++);
      value += (byte & 127) * scale;
    }
    return value;
  };
  /** A little-endian number, of which only the bytes that `present` has a bit for are stored. */
  const sparse = (present: number): number => {
    let value = 0;
    for (let byte = 0; byte < 4; byte++) if (present & (1 << byte)) value += delta.readUInt8(at++) * 256 ** byte;
    return value;
  };

  if (size() !== base.length) throw new Error("A delta does not fit its base.");
  const result = Buffer.alloc(size());
  for (let filled = 0; at < delta.length; ) {
    const code = delta.readUInt8(at++);
    if (code & 128) {
      const from = sparse(code & 15);
      filled += base.copy(result, filled, from, from + (sparse((code >> 4) & 7) || 0x10000));
    } else {
      filled += delta.copy(result, filled, at, at + code);
      at += code;
    }
  }
  return result;
}
