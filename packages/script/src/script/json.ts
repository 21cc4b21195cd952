import { DoggedError, messageOf } from "@dogged/errors";

/** `JSON.stringify` would turn these into `{}` or `null` without a word. */
function refuseLossy(_key: string, value: unknown): unknown {
  const lossy = [Map, Set, Promise, RegExp].find((type) => value instanceof type);
  if (lossy) throw new TypeError(`it holds a ${lossy.name}`);
  return value;
}

/** `value` as JSON text. `what` names it in the error. */
export function toJson(what: string, value: unknown, maxLength: number): string | undefined {
  let text: string | undefined;
  try {
    text = JSON.stringify(value, refuseLossy);
  } catch (cause) {
    throw new DoggedError("not-json", `${what} cannot be recorded: ${messageOf(cause).split("\n", 1)[0]}.`, {
      hint: "Use plain objects, arrays, strings, numbers and booleans, and await every promise.",
      cause,
    });
  }
  if (text === undefined || text.length <= maxLength) return text;
  throw new DoggedError("too-large", `${what} has ${text.length} characters as JSON; the limit is ${maxLength}.`, {
    hint: "Write it to a file, and keep the file's path instead.",
  });
}

const LARGEST_VALUE = 4 * 1024 * 1024;

/** `value` as it will come back from the journal. */
export function asRecorded(what: string, value: unknown): unknown {
  const text = toJson(what, value, LARGEST_VALUE);
  return text === undefined ? undefined : JSON.parse(text);
}
