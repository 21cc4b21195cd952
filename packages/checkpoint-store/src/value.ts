import { DoggedError, firstIssue, messageOf } from "@dogged/errors";
import { stringifyOr } from "@dogged/system";
import type { ZodType } from "zod";
import type { Envelope } from "./envelope.js";

/** `migrations[n]` turns a value of version `n` into one of version `n + 1`. */
export type Migrations = Readonly<Record<number, (old: unknown) => unknown>>;

export interface ValueShape<T> {
  readonly schema: ZodType<T>;
  /** The version of the value's shape, from 1. */
  readonly version: number;
  readonly migrations?: Migrations | undefined;
}

function refused(problem: string, cause?: unknown): DoggedError {
  return new DoggedError("checkpoint-invalid", `The value was not saved: ${problem}`, {
    hint: "Save plain JSON data that fits the checkpoint's schema.",
    cause,
  });
}

/** Checks the value as `load` will get it, after its trip through JSON. */
export function encodeValue<T>(value: T, schema: ZodType<T>): string {
  const stored: unknown = JSON.parse(stringifyOr(value, refused));
  // Written from the parsed form, whose key order is the one that `load` will compute the checksum over.
  const normalised = JSON.stringify(stored);
  const { error } = schema.safeParse(stored);
  if (error) throw refused(firstIssue(error), error);
  return normalised;
}

export function decodeValue<T>(
  envelope: Envelope,
  path: string,
  { schema, version, migrations = {} }: ValueShape<T>,
): T {
  let { value } = envelope;
  for (let from = envelope.version; from < version; from++) {
    const migrate = migrations[from];
    if (!migrate) {
      throw new DoggedError("migration-missing", `${path} needs a migration from version ${from} to ${from + 1}.`, {
        hint: `Add migrations[${from}], or delete the file to start afresh.`,
      });
    }
    try {
      value = migrate(value);
    } catch (cause) {
      throw new DoggedError("migration-failed", `Migrating ${path} from version ${from} failed: ${messageOf(cause)}`, {
        hint: `Fix migrations[${from}]. The file is unchanged.`,
        cause,
      });
    }
  }
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new DoggedError("checkpoint-invalid", `${path} does not fit the schema: ${firstIssue(result.error)}`, {
    hint: "When the shape changes, raise the version and add a migration.",
    cause: result.error,
  });
}
