/** The command that users type, as help and hints give it. A fork changes it here, and in its `bin`. */
export const PROGRAM: string = "dogged";

/** An error as plain data, for a journal, a pipe or `--json`. */
export interface ErrorData {
  readonly code: string;
  readonly message: string;
  readonly hint: string;
}

export interface DoggedErrorOptions {
  /** What the reader can do about it; a command that works, where there is one. */
  readonly hint: string;
  readonly cause?: unknown;
}

const BRAND: unique symbol = Symbol.for("dogged.error");

/** `code` is stable and meant for programs; `message` and `hint` are meant for people. */
export class DoggedError<Code extends string = string> extends Error {
  override readonly name: string = "DoggedError";
  readonly code: Code;
  readonly hint: string;

  constructor(code: Code, message: string, { hint, cause }: DoggedErrorOptions) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.hint = hint;
    Object.defineProperty(this, BRAND, { value: true });
  }

  toJSON(): ErrorData {
    return { code: this.code, message: this.message, hint: this.hint };
  }
}

/** Unlike `instanceof`, this also knows errors from another copy of the package, such as a plugin's. */
export function isDoggedError(error: unknown): error is DoggedError {
  return error instanceof Error && BRAND in error;
}

/** Whether anything thrown carries one of `codes`, be it ours or the system's (`ENOENT`). */
export function hasCode(error: unknown, ...codes: readonly string[]): boolean {
  return typeof error === "object" && error !== null && "code" in error && codes.some((code) => code === error.code);
}

/** For a `catch`: gives `undefined` for an error with one of `codes`, and throws any other. */
export function ignoring(...codes: readonly string[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasCode(error, ...codes)) throw error;
  };
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  if (typeof error !== "object" || error === null) return String(error);
  if ("message" in error && typeof error.message === "string") return error.message;
  // `String` throws on an object without a prototype.
  return "toString" in error ? String(error) : Object.prototype.toString.call(error);
}

type Issue = { readonly path: readonly PropertyKey[]; readonly message: string };

/** The first complaint of a schema's error, such as zod's, on one line. */
export function firstIssue({ issues: [issue] }: { readonly issues: readonly Issue[] }): string {
  return issue?.path.length ? `${issue.path.map(String).join(".")}: ${issue.message}` : `${issue?.message}`;
}

/** Awaits an `import()` of the program's own code, and throws `install-missing` if that is no longer there. */
export async function installed<Module>(loading: Promise<Module>): Promise<Module> {
  try {
    return await loading;
  } catch (cause) {
    if (!hasCode(cause, "ERR_MODULE_NOT_FOUND", "MODULE_NOT_FOUND", "ENOENT")) throw cause;
    const message = `A part of this program is gone from its installation: ${messageOf(cause).split("\n", 1)[0]}`;
    const hint = "If it was removed or updated while it ran, install it and go on with a new process.";
    throw new DoggedError("install-missing", message, { hint, cause });
  }
}
