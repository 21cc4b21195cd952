const BASE_85 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
const DIGITS = Uint8Array.from({ length: 128 }, (_, code) => BASE_85.indexOf(String.fromCharCode(code)));
const MOST_BYTES = 64 * 1024 * 1024;

/** The bytes of a hunk, as text; `undefined` if it is cut short, damaged or too large. */
function contentOf(hunk: string): string | undefined {
  const packed = Buffer.alloc(hunk.length);
  let size = 0;
  // A line gives its length in one letter, and then four bytes in each five digits. Only the last has padding.
  for (const line of hunk.split("\n")) {
    for (let at = 1; at + 5 <= line.length; at += 5) {
      let value = 0;
      for (let digit = at; digit < at + 5; digit++) value = value * 85 + (DIGITS[line.charCodeAt(digit)] ?? 0);
      size = packed.writeUInt32BE(value >>> 0, size);
    }
  }
  try {
    // Loaded here, since few texts need it and every command masks some.
    const bytes = process.getBuiltinModule("node:zlib").inflateSync(packed, { maxOutputLength: MOST_BYTES });
    // Without its NULs, text in UTF-16 reads as text.
    return bytes.toString("latin1").replaceAll("\0", "");
  } catch {
    return undefined;
  }
}

/** Puts `mask` for each hunk of `git diff --binary` that holds a secret, or that cannot be read to find out. */
export function maskBinaryHunks(text: string, holdsSecret: (content: string) => boolean, mask: string): string {
  if (!text.includes("GIT binary patch\n")) return text;
  const masked = text.split("\n\n").map((part) => {
    const header = /^(?:literal|delta) \d+\n/m.exec(part);
    if (!header) return part;
    const start = header.index + header[0].length;
    const content = contentOf(part.slice(start));
    return content === undefined || holdsSecret(content) ? part.slice(0, start) + mask : part;
  });
  return masked.join("\n\n");
}
