import type { Writable } from "node:stream";
import { parseInput, type RunView, redactJson, topRunId, type Watcher } from "@dogged/core";
import { type RerunHandle, withRecovery } from "@dogged/dag";
import { DoggedError } from "@dogged/errors";
import { z } from "zod";
import { runDetached } from "./detach.js";
import type { Session } from "./session.js";

export interface CallOptions {
  /** Aborting pauses a run that the call drives, and ends a wait or a stream. */
  readonly signal?: AbortSignal | undefined;
  /** Sees a run that the call drives. Its text is not masked. */
  readonly watch?: Watcher | undefined;
  /** Takes the bytes of a raw diff, of any size, in place of its `patch`. It is not ended. */
  readonly output?: Writable | undefined;
  /** Called once a run is on disk and owned. `replay`: an earlier request with the same id started it. */
  readonly onStarted?: ((id: string, replay?: true) => void) | undefined;
  /** Also hears what a background runner warns of before it has the run, and why one could not be started. */
  readonly onWarning?: ((message: string) => void) | undefined;
}

export type OperationContext = Session & CallOptions;

/** Something that every app offers, defined once. */
export interface Operation<Schema extends z.ZodObject = z.ZodObject, Result = unknown> {
  readonly name: string;
  readonly description: string;
  readonly input: Schema;
  /** Checks `given`, and masks secrets in the result. */
  call(given: z.input<Schema>, context: OperationContext): Result;
}

interface Definition<Schema extends z.ZodObject> {
  readonly name: string;
  readonly description: string;
  readonly input: Schema;
  /** It cannot do without the project's config. */
  readonly needsConfig?: boolean;
}

export const runIdSchema = z.string().min(1).describe("A run's id, a unique prefix of it, or `last`");

function admit<Schema extends z.ZodObject>(
  definition: Definition<Schema>,
  given: unknown,
  session: Session,
): z.output<Schema> {
  const { configError, runtime } = session;
  const input = parseInput(definition.input, given, `dogged ${definition.name} --help`) as z.output<Schema>;
  if (configError && definition.needsConfig) throw configError;
  if (configError && !warned.has(configError)) runtime.host.warn(`The config is ignored. ${configError.message}`);
  if (configError) warned.add(configError);
  return input;
}

const warned = new WeakSet<DoggedError>();

function masked<Value>(value: Value, { runtime }: Session): Value {
  return redactJson(value, runtime.host.redact) as Value;
}

export function defineOperation<Schema extends z.ZodObject, Result>(
  definition: Definition<Schema> & {
    /** Whether the caller has asked for a result in which nothing is masked. */
    isExact?(input: z.output<Schema>): boolean;
    run(input: z.output<Schema>, context: OperationContext): Promise<Result>;
  },
): Operation<Schema, Promise<Result>> {
  const { name, description, input } = definition;
  return {
    name,
    description,
    input,
    async call(given, context): Promise<Result> {
      const admitted = admit(definition, given, context);
      const result = await definition.run(admitted, context);
      return definition.isExact?.(admitted) ? result : masked(result, context);
    },
  };
}

export function defineStream<Schema extends z.ZodObject, Item>(
  definition: Definition<Schema> & { run(input: z.output<Schema>, context: OperationContext): AsyncIterable<Item> },
): Operation<Schema, AsyncGenerator<Item>> {
  const { name, description, input } = definition;
  return {
    name,
    description,
    input,
    async *call(given, context): AsyncGenerator<Item> {
      for await (const item of definition.run(admit(definition, given, context), context)) yield masked(item, context);
    },
  };
}

export const detachShape = {
  detach: z.boolean().optional().describe("Return at once, and leave the run to a background process"),
};

/** An operation that drives a run until it ends or needs a person. Its input includes `detachShape`. */
export function defineLaunch<Schema extends z.ZodObject<typeof detachShape>>(
  definition: Definition<Schema> & { start(input: z.output<Schema>, context: OperationContext): Promise<RerunHandle> },
): Operation<Schema, Promise<RunView>> {
  return defineOperation({
    ...definition,
    async run(input, context): Promise<RunView> {
      const { signal, runtime } = context;
      if (input.detach) {
        const { started, replay } = await runDetached(definition.name, { ...input, detach: false }, context);
        return { ...(await runtime.status(started)), ...(replay && { replay }) };
      }
      const { replay, ...first } = await definition.start(input, context);
      const handle = replay ? first : withRecovery(runtime, first, context.watch);
      context.onStarted?.(handle.id, replay);
      if (signal?.aborted) handle.pause();
      signal?.addEventListener("abort", handle.pause);
      const view = await handle.done.finally(() => signal?.removeEventListener("abort", handle.pause));
      return { ...view, ...(replay && { replay }) };
    },
  });
}

/** Refuses a run's own agents and commands what only a person may do to it. */
export function assertNotWorker({ runtime }: Session, id: string, what: string): void {
  const own = runtime.host.env.DOGGED_RUN_ID;
  if (own === undefined || topRunId(own) !== topRunId(id)) return;
  throw new DoggedError("not-for-workers", `A step of run ${id} may not ${what} it.`, {
    hint: "Ask for a person instead: end your answer with `GOAL: blocked <reason>`.",
  });
}
