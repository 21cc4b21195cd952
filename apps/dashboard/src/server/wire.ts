import type { IncomingMessage } from "node:http";
import { DoggedError } from "@dogged/errors";
import { plainText } from "@dogged/sdk";

const LARGEST_BODY = 1024 * 1024;

/** JSON whose strings hold no escape sequence. Removing one can join up a secret, so such a string is masked again. */
export function encode(value: unknown, redact: (text: string) => string): string {
  return JSON.stringify(value, (_key, item: unknown) => {
    if (typeof item !== "string") return item;
    const plain = plainText(item);
    return plain === item ? item : redact(plain);
  });
}

export async function readObject(request: IncomingMessage): Promise<object> {
  const hint = "Send one JSON object of at most 1 MiB, as application/json.";
  // A form on another site cannot send this type without the browser asking first.
  if (!/^application\/json\s*(;|$)/i.test(request.headers["content-type"] ?? "")) {
    throw new DoggedError("wrong-type", "The request is not JSON.", { hint });
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > LARGEST_BODY) throw new DoggedError("too-large", "The request is too large.", { hint });
    chunks.push(chunk);
  }
  let value: unknown;
  try {
    value = JSON.parse(Buffer.concat(chunks).toString());
  } catch (cause) {
    throw new DoggedError("invalid-input", "The request is not valid JSON.", { hint, cause });
  }
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return value;
  throw new DoggedError("invalid-input", "The request is not an object.", { hint });
}
