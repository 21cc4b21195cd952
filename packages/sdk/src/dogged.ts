import type { z } from "zod";
import type { CallOptions, Operation } from "./operation.js";
import { operations } from "./operations/index.js";
import { type DoggedOptions, openSession, type Session } from "./session.js";

type Bound<Defined> =
  Defined extends Operation<infer Schema, infer Result>
    ? (input: z.input<Schema>, options?: CallOptions) => Result
    : never;

/** A project, with a method for each operation. */
export type Dogged = Session & { readonly [Name in keyof typeof operations]: Bound<(typeof operations)[Name]> };

/** Opens the project that `cwd` lies in. Nothing is written until a run starts. */
export async function openDogged(options: DoggedOptions = {}): Promise<Dogged> {
  const session = await openSession(options);
  const defined: [string, Operation][] = Object.entries(operations);
  const methods = defined.map(([name, operation]) => [
    name,
    (input: Record<string, unknown> = {}, call: CallOptions = {}) => operation.call(input, { ...session, ...call }),
  ]);
  return { ...session, ...Object.fromEntries(methods) };
}
