import { openBlobs } from "@dogged/checkpoint-store";
import type { Payload } from "../contracts/events.js";
import { type Relocate, relocationOf } from "./former-places.js";
import type { RunPaths } from "./paths.js";

const LARGEST_INLINE = 16_384;

export interface Payloads {
  /** A large value is on disk when this resolves, so the event that names it never dangles. */
  store(value: unknown): Promise<Payload>;
  /** Paths in the value are those of today, if the run has moved. */
  load(payload: Payload): Promise<unknown>;
}

export function openPayloads(paths: RunPaths): Payloads {
  const blobs = openBlobs(paths.blobs);
  let relocate: Relocate | undefined;
  return {
    async store(value: unknown): Promise<Payload> {
      const text: string | undefined = JSON.stringify(value);
      if (text === undefined) return {};
      // A copy, so that the live path sees exactly what a replay will.
      return text.length <= LARGEST_INLINE ? { value: JSON.parse(text) } : { blob: (await blobs.put(text)).hash };
    },
    async load({ value, blob }: Payload): Promise<unknown> {
      relocate ??= relocationOf(paths);
      return relocate(blob === undefined ? value : JSON.parse((await blobs.read(blob)).toString()));
    },
  };
}
