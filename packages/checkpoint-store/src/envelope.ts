import { createHash } from "node:crypto";
import { DoggedError } from "@dogged/errors";
import { tryParseJson } from "@dogged/system";
import { z } from "zod";

const FORMAT = 1;

const formatSchema = z.object({ format: z.int() });
const envelopeSchema = z.object({ version: z.int(), revision: z.int().min(1), sha256: z.string(), value: z.unknown() });
export type Envelope = z.infer<typeof envelopeSchema>;

function checksum(version: number, revision: number, json: string): string {
  return createHash("sha256").update(`[${version},${revision},${json}]`).digest("hex");
}

export function encodeEnvelope(version: number, revision: number, json: string): Buffer {
  const fields = `"version":${version},"revision":${revision},"sha256":"${checksum(version, revision, json)}"`;
  return Buffer.from(`{"format":${FORMAT},${fields},"value":${json}}\n`);
}

export function tooNew(path: string, what: string, found: number, known: number): DoggedError {
  return new DoggedError("checkpoint-too-new", `${path} has ${what} ${found}; this program knows up to ${known}.`, {
    hint: "Upgrade to the version that wrote it.",
  });
}

function encodingOf(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  return bytes[0] === 0xfe && bytes[1] === 0xff ? "utf-16be" : "utf-8";
}

/** The envelope, or what is wrong with it. The checksum covers the data, so an editor's layout and encoding do no harm. */
export function decodeEnvelope(bytes: Buffer, path: string): Envelope | { readonly problem: string } {
  const data = tryParseJson(new TextDecoder(encodingOf(bytes)).decode(bytes));
  if (data === undefined) return { problem: bytes.length === 0 ? "it is empty" : "it is not JSON" };
  const format = formatSchema.safeParse(data).data?.format;
  if (format !== undefined && format > FORMAT) throw tooNew(path, "file format", format, FORMAT);
  const envelope = envelopeSchema.safeParse(data).data;
  if (format !== FORMAT || !envelope) return { problem: "it is not a checkpoint" };
  const { version, revision, value, sha256 } = envelope;
  if (sha256 !== checksum(version, revision, JSON.stringify(value))) return { problem: "its checksum does not match" };
  return envelope;
}
