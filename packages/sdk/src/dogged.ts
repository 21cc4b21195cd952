import type { Plugin } from "@dogged/core";
import { installed } from "@dogged/errors";
import type { z } from "zod";
import type { CallOptions } from "./call.js";
import { operationsOf } from "./catalog.js";
import { camel } from "./names.js";
import { openSession } from "./open-session.js";
import type { Operation, OperationFor } from "./operation.js";
import type { commonOperations } from "./operations/index.js";
import type { resumeWith } from "./operations/resume.js";
import { type BuiltInPlugin, builtInPlugins } from "./plugins.js";
import type { DoggedOptions, Session } from "./session.js";

type DefinitionsOf<Brought> = Brought extends { readonly operations: readonly (infer Defined)[] } ? Defined : never;
type BuiltIn = (typeof commonOperations)[number] | ReturnType<typeof resumeWith> | DefinitionsOf<BuiltInPlugin>;
type Camel<Name> = Name extends `${infer First}-${infer Rest}` ? `${First}${Capitalize<Camel<Rest>>}` : Name;
type NameOf<Defined> = Defined extends { name: infer Name extends string }
  ? string extends Name
    ? never
    : Camel<Name>
  : never;
type ByName<Definitions> = { readonly [Defined in Definitions as NameOf<Defined>]: OperationFor<Defined> };

type Methods<Operations> = {
  readonly [Name in keyof Operations]: Operations[Name] extends Operation<infer Schema, infer Result>
    ? object extends z.input<Schema>
      ? (input?: z.input<Schema>, options?: CallOptions) => Result
      : (input: z.input<Schema>, options?: CallOptions) => Result
    : never;
};

/** A project, with a method for each operation. */
export type Dogged<Brought = never> = Session &
  Methods<ByName<BuiltIn | DefinitionsOf<Brought>>> & {
    /** All of them, with those of the config's plugins. */
    readonly operations: readonly Operation[];
  };

function byName<Value>(all: readonly Operation[], value: (operation: Operation) => Value): Record<string, Value> {
  return Object.fromEntries(all.map((operation) => [camel(operation.name), value(operation)]));
}

/** The built-in operations. */
export const operations = /* @__PURE__ */ (() =>
  byName(operationsOf(builtInPlugins), (operation) => operation) as unknown as ByName<BuiltIn>)();

/** Opens the project that `cwd` lies in. Nothing is written until a run starts. */
export async function openDogged<const Brought extends Plugin = never>(
  options: Omit<DoggedOptions, "plugins"> & { readonly plugins?: readonly Brought[] | undefined } = {},
): Promise<Dogged<Brought>> {
  const opened = await openSession(options);
  const all = operationsOf(opened.plugins);
  const session: Session = {
    ...opened,
    openAnother: (cwd) => openDogged({ ...options, cwd }),
    commandReader: async (words, call) =>
      (await installed(import("./offer/read-command.js"))).readCommand(words, all, call),
  };
  const methods = byName(all, (operation) => {
    return (input = {}, call: CallOptions = {}): unknown => operation.call(input, { ...session, ...call });
  });
  return { ...session, ...methods, operations: all } as unknown as Dogged<Brought>;
}
