import { DoggedError } from "@dogged/errors";
import { unlessAborted } from "@dogged/system";

export type BlobSource = string | Uint8Array | AsyncIterable<Uint8Array>;

function bytesOf(piece: unknown): Uint8Array {
  if (typeof piece === "string") return Buffer.from(piece);
  if (piece instanceof Uint8Array) return piece;
  const message = `A blob is made of text or bytes, not of a value of type ${typeof piece}.`;
  throw new DoggedError("invalid-argument", message, { hint: "Pass a string, a Uint8Array, or a stream of them." });
}

/** The bytes of a source. An abort ends the wait even for a stream that has stalled. */
export async function* piecesOf(source: BlobSource, signal: AbortSignal | undefined): AsyncIterable<Uint8Array> {
  if (typeof source !== "object" || !source || !(Symbol.asyncIterator in source)) return yield bytesOf(source);
  const iterator = source[Symbol.asyncIterator]();
  try {
    for (;;) {
      const { done, value } = await unlessAborted(iterator.next(), signal);
      if (done) return;
      yield bytesOf(value);
    }
  } finally {
    // Not awaited: a stalled stream ends only once its pending read does.
    void Promise.allSettled([iterator.return?.()]);
  }
}
