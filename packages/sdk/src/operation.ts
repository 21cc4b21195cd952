import {
  checkStart,
  type NewRunSpec,
  newRunId,
  newRunShape,
  type OperationDefinition,
  type Plugin,
  type Prepared,
  parseInput,
  type RunExtension,
  type RunHandle,
  type RunView,
  redactJson,
  type StartRequest,
  toLimits,
  topRunId,
} from "@dogged/core";
import { DoggedError, isDoggedError, messageOf, PROGRAM } from "@dogged/errors";
import { z } from "zod";
import type { Call, SessionContext } from "./call.js";
import { callDetached, runDetached, steer } from "./detach.js";
import { commandName } from "./names.js";
import { sendNotice } from "./notify.js";
import { handlingOf, wholeChange } from "./overrides.js";
import { builtInPlugins } from "./plugins.js";
import { currentView } from "./views/current.js";

/** Something that every app offers, as it is called. */
export interface Operation<Schema extends z.ZodObject = z.ZodObject, Result = unknown> {
  readonly name: string;
  readonly description: string;
  /** With the fields that every operation of its sort takes. */
  readonly input: Schema;
  readonly definition: OperationDefinition;
  readonly needsConfig: boolean;
  /** How the options that run extensions add to it are offered. */
  readonly addedFields?: OperationDefinition["fields"];
  /** Checks `given`, and masks secrets in the result. */
  call(given: z.input<Schema>, context: Call): Result;
  /** Checks `given`, and the run that it would start, if the operation has `start`. It does nothing. */
  check(given: z.input<Schema>, context: Call): Promise<Prepared<unknown> | undefined>;
  /** Checks `given`, and gives what the definition's `scheduled` makes of it. */
  scheduledInput(given: z.input<Schema>, context: Call): Promise<Record<string, unknown>>;
}

const driveShape = {
  detach: z.boolean().optional().describe("Return at once, and leave the run to a background process"),
};
export const startShape = {
  ...newRunShape,
  ...driveShape,
  executor: z.string().min(1).optional().describe("Where steps run: local (default), temporal, or a plugin's"),
  sendUntracked: z.boolean().optional().describe("Let other machines have the files that git does not track"),
};
type StartOptions = z.output<z.ZodObject<typeof startShape>>;

type With<Schema extends z.ZodObject, Shape extends z.ZodRawShape> =
  Schema extends z.ZodObject<infer Own, infer Keys> ? z.ZodObject<Own & Shape, Keys> : never;

/** The operation that a definition gives. */
export type OperationFor<Defined> =
  Defined extends OperationDefinition<string, infer Schema, infer Result, never>
    ? Defined extends { readonly start: unknown }
      ? Operation<With<Schema, typeof startShape>, Promise<RunView>>
      : Defined extends { readonly drive: unknown }
        ? Operation<With<Schema, typeof driveShape>, Promise<RunView>>
        : Operation<Schema, Defined extends { readonly stream: unknown } ? AsyncGenerator<Result> : Promise<Result>>
    : never;

type Input = Record<string, unknown>;

/** Refuses a run's own agents and commands what only a person may do to it, or, without `id`, do at all. */
export function assertNotStep({ runtime }: Call, id: string | undefined, what: string): void {
  const own = runtime.host.env.DOGGED_RUN_ID;
  if (own === undefined || topRunId(own) !== topRunId(id ?? own)) return;
  throw new DoggedError("not-for-workers", `A step of run ${id ?? own} may not use \`${what}\`${id ? " on it" : ""}.`, {
    hint: "Ask for a person instead: end your answer with `GOAL: blocked <reason>`.",
  });
}

const warned = new WeakSet<DoggedError>();

function checkConfig({ configError, runtime }: Call, isNeeded: boolean): void {
  if (!configError) return;
  if (isNeeded) throw configError;
  if (!warned.has(configError)) runtime.host.warn(`The config is ignored. ${configError.message}`);
  warned.add(configError);
}

/** `undefined` for an operation without `start`. `added` names the options of run extensions among the input. */
async function requestOf(
  definition: OperationDefinition,
  input: Input,
  added: readonly string[],
  context: SessionContext,
): Promise<(StartRequest & Pick<NewRunSpec, "resumes">) | undefined> {
  if (!definition.start) return undefined;
  const { id, limits, labels, executor, sendUntracked, ...rest } = input as StartOptions;
  const given = Object.entries(rest).filter(([, value]) => value !== undefined);
  const own = Object.fromEntries(given.filter(([name]) => !added.includes(name)));
  const { name, resumes, ...run } = await definition.start(own, context);
  const { project } = context.runtime.host;
  return {
    ...{
      ...run,
      id: id ?? newRunId(name ?? run.kind, project),
      limits: toLimits(limits),
      labels,
      executor,
      sendUntracked,
    },
    options: { ...run.options, ...Object.fromEntries(given.filter(([name]) => added.includes(name))) },
    resumes: (id ?? resumes?.id) === resumes?.id ? resumes : undefined,
  };
}

async function startRun(
  definition: OperationDefinition,
  input: Input,
  added: readonly string[],
  context: SessionContext,
): Promise<RunHandle> {
  const request = await requestOf(definition, input, added, context);
  if (!request) return definition.drive?.(input, context) as Promise<RunHandle>;
  const { resumes, limits, options } = request;
  if (!resumes) return context.runtime.start(request, context.watch);
  return context.runtime.resume(
    resumes.id,
    { limits, options, amendments: resumes.amendments, indirect: true },
    context.watch,
  );
}

/** Drives a run, and those that take its place, until one ends or needs a person. */
async function driveToStop(first: RunHandle & { replay?: true }, context: Call): Promise<RunView> {
  const { signal, runtime } = context;
  const { replay } = first;
  const handle = replay ? first : (await handlingOf(context, first.id)).drive(runtime, first, context.watch);
  context.onStarted?.(handle.id, replay);
  if (signal?.aborted) handle.pause();
  signal?.addEventListener("abort", handle.pause);
  const view = await handle.done.finally(() => signal?.removeEventListener("abort", handle.pause));
  return { ...(await currentView(context, view)), ...(replay && { replay }) };
}

/** Without `plugin`, it is one of the operations that apply to every run, and its `config` is the whole config. */
export function operationOf(
  definition: OperationDefinition,
  plugin?: Plugin,
  extensions: readonly RunExtension[] = [],
): Operation {
  const { name, description, runField, callers, start, drive, stream } = definition;
  const { needsConfig = Boolean(start ?? plugin?.config) } = definition;
  const added = start ? startShape : drive ? driveShape : {};
  const { shape, def } = definition.input;
  // An operation's own field stands, so that a new extension breaks no plugin.
  const options = (start ? extensions : [])
    .flatMap((extension) => Object.entries(extension.options.shape).map(([key, field]) => ({ key, field, extension })))
    .filter(({ key }) => !(key in shape || key in added));
  const addedFields = Object.fromEntries(options.map(({ key, extension }) => [key, extension.fields?.[key] ?? {}]));
  const all = { ...shape, ...Object.fromEntries(options.map(({ key, field }) => [key, field])), ...added };
  const schema = z.strictObject(all).check(...((def.checks ?? []) as z.core.$ZodCheck<Input>[]));

  async function admit(given: Input, call: Call): Promise<[Input, SessionContext]> {
    const input: Input = parseInput(schema, given, `${PROGRAM} ${commandName(definition)} --help`);
    checkConfig(call, needsConfig);
    const named = runField && input[runField];
    const id = named ? await call.runtime.resolve(String(named)) : undefined;
    if (callers && !callers.includes("step")) assertNotStep(call, id, commandName(definition));
    // When a request that started a run is repeated, `last` has come to mean that run.
    const mayBeRepeat = drive !== undefined && input.requestId !== undefined;
    const context = {
      ...call,
      given,
      config: plugin ? call.config[plugin.name] : call.config,
      steer: (...args) => steer(call, ...args),
      changes: async (run) => (await handlingOf(call, run)).changes(call.runtime, run),
      wholeChange: (run) => wholeChange(call, run),
      progress: (line) => call.onProgress?.(call.runtime.host.redact(line)),
      call: (...args) => callDetached(call, ...args),
      readCommand: (words) => call.commandReader(words, call),
      notify: (notice) => sendNotice(call.config.notify ?? [], notice, call.runtime.host),
    } as SessionContext;
    return [runField && id && !mayBeRepeat ? { ...input, [runField]: id } : input, context];
  }

  async function perform(given: Input, call: Call): Promise<unknown> {
    const [admitted, context] = await admit(given, call);
    const masked = (value: unknown): unknown => redactJson(value, call.runtime.host.redact);
    if (definition.run) {
      const result = (await definition.run(admitted, context)) ?? null;
      return definition.isExact?.(admitted) && !call.caller ? result : masked(result);
    }
    const { detach, ...input } = admitted;
    if (!detach)
      return masked(await driveToStop(await startRun(definition, input, Object.keys(addedFields), context), call));
    const { started, replay } = await runDetached(name, { ...given, detach: false }, call);
    return masked({ ...(await call.runtime.status(started)), ...(replay && { replay }) });
  }

  async function check(given: Input, call: Call): Promise<Prepared<unknown> | undefined> {
    const [{ detach: _detach, ...input }, context] = await admit(given, call);
    const request = await requestOf(definition, input, Object.keys(addedFields), context);
    return request && checkStart(call.runtime.host, request);
  }

  async function scheduledInput(given: Input, call: Call): Promise<Input> {
    const [, context] = await admit(given, call);
    return definition.scheduled?.(given, context) ?? given;
  }

  async function* items(given: Input, call: Call): AsyncGenerator<unknown> {
    for await (const item of definition.stream?.(...(await admit(given, call))) ?? []) {
      yield redactJson(item ?? null, call.runtime.host.redact);
    }
  }

  const blame = (cause: unknown): never => {
    const isOutsiders = plugin && !builtInPlugins.includes(plugin) && !isDoggedError(cause);
    if (!isOutsiders) throw cause;
    const message = `The plugin "${plugin.name}" failed in ${commandName(definition)}: ${messageOf(cause)}`;
    throw new DoggedError("internal-error", message, { hint: "Run it again with DOGGED_DEBUG=1 to see where.", cause });
  };
  const call: Operation["call"] = stream ? items : (given, context) => perform(given, context).catch(blame);
  return { name, description, input: schema, definition, needsConfig, addedFields, call, check, scheduledInput };
}
