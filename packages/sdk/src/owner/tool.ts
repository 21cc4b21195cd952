import { type Environment, parseInput, plainText } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { z } from "zod";
import type { Dogged } from "../dogged.js";
import { errorData } from "../errors.js";

export type GoalInput = Parameters<Dogged["goal"]>[0];

/** Who calls a tool, and from where. */
export interface OwnerContext {
  readonly dogged: Dogged;
  /** Unique across hosts, such as `pi:<session id>`. A call without one owns no run. */
  readonly chat: string | undefined;
  /** Releases this call's wait, also if it has fired already. It never stops a run. */
  readonly signal?: AbortSignal | undefined;
  /** Lines for the person who watches a wait. They are not meant for the model. */
  readonly onProgress?: ((line: string) => void) | undefined;
  /** Set by the tool itself: what is said here ends up in its result. */
  readonly onWarning?: ((message: string) => void) | undefined;
  /** How long a wait lasts if the call does not say. Default: 5 minutes. */
  readonly waitMs?: number | undefined;
  /** Added to the runs that the call starts. */
  readonly labels?: Readonly<Record<string, string>> | undefined;
  /** Has the last word on a new goal: its agent and model, default checks, labels. */
  readonly prepareGoal?: ((goal: GoalInput) => GoalInput | Promise<GoalInput>) | undefined;
  /** Where a request key is unique, for a host whose chat ids do not outlive a connection. Default: the chat. */
  readonly requestScope?: string | undefined;
}

export interface OwnerResult {
  /** For the model: short, and without secrets. */
  readonly text: string;
  /** For programs. After a refusal it is `{ error: { code, message, hint } }`. */
  readonly data: Readonly<Record<string, unknown>>;
  readonly isError?: boolean | undefined;
}

/** A tool for the chat that owns runs. */
export interface OwnerTool {
  readonly name: string;
  readonly description: string;
  readonly input: z.ZodObject;
  /** It changes no run. */
  readonly readOnly: boolean;
  /** Checks `args` itself, and never rejects: a refusal is a result. */
  call(args: unknown, context: OwnerContext): Promise<OwnerResult>;
}

/** Whether a step of a run started this process. Such a host must offer no owner tools. */
export function isWorker(env: Environment): boolean {
  return Boolean(env.DOGGED_RUN_ID);
}

/** A tool's input as JSON Schema, for hosts that do not take zod. */
export function inputJsonSchema(tool: OwnerTool): { type: "object"; [keyword: string]: unknown } {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(tool.input, {
    io: "input",
    override({ jsonSchema }): void {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return { ...schema, type: "object" };
}

interface Definition<Schema extends z.ZodObject> {
  readonly name: string;
  readonly description: string;
  readonly input: Schema;
  readonly readOnly?: boolean;
  run(input: z.output<Schema>, context: OwnerContext): Promise<OwnerResult>;
}

/** Models write `null` for an argument that they leave out. */
function withoutNulls(args: unknown): unknown {
  if (typeof args !== "object" || args === null || Array.isArray(args)) return args;
  const given = Object.entries(args).filter(([, value]) => value !== null);
  return Object.fromEntries(given.map(([name, value]) => [name, withoutNulls(value)]));
}

export function defineOwnerTool<Schema extends z.ZodObject>(definition: Definition<Schema>): OwnerTool {
  const { name, description, input, readOnly = false } = definition;
  async function attempt(args: unknown, context: OwnerContext): Promise<OwnerResult> {
    if (isWorker(context.dogged.runtime.host.env)) {
      throw new DoggedError("not-for-workers", `A step of a run may not use ${name}.`, {
        hint: "Ask for a person instead: end your answer with `GOAL: blocked <reason>`.",
      });
    }
    const hint = `${name} takes: ${Object.keys(input.shape).join(", ")}.`;
    return definition.run(parseInput(input, withoutNulls(args ?? {}), hint) as z.output<Schema>, context);
  }
  return {
    ...{ name, description, input, readOnly },
    async call(args, context): Promise<OwnerResult> {
      const { redact } = context.dogged.runtime.host;
      const warnings: string[] = [];
      const onWarning = (message: string): void => void warnings.push(`Warning: ${message}`);
      const result = await attempt(args, { ...context, onWarning }).catch((thrown: unknown): OwnerResult => {
        const { code, message, hint } = errorData(thrown);
        const error = { code, message: redact(message), hint: redact(hint) };
        return { text: `${code}: ${error.message}\n${error.hint}`, data: { error }, isError: true };
      });
      return { ...result, text: redact(plainText([result.text, ...warnings].join("\n"))) };
    },
  };
}
