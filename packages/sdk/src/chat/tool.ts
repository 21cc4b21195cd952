import { type Environment, parseInput, plainText } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import type { z } from "zod";
import type { Dogged } from "../dogged.js";
import { errorData } from "../errors.js";

export type GoalInput = Parameters<Dogged["goal"]>[0];

/** Who calls a tool, and from where. */
export interface ChatContext {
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

export interface ChatResult {
  /** For the model: short, and without secrets. */
  readonly text: string;
  /** For programs. After a refusal it is `{ error: { code, message, hint } }`. */
  readonly data: Readonly<Record<string, unknown>>;
  readonly isError?: boolean | undefined;
}

/** A tool with which a chat starts and steers runs. */
export interface ChatTool {
  readonly name: string;
  readonly description: string;
  readonly input: z.ZodObject;
  /** It changes no run. */
  readonly readOnly: boolean;
  /** The arguments that hold shell commands, each one or a list. A nested one is named `outer.inner`. */
  readonly shellFields?: readonly string[];
  /** Checks `args` itself, and never rejects: a refusal is a result. */
  call(args: unknown, context: ChatContext): Promise<ChatResult>;
}

/** Whether a step of a run started this process. Such a host must offer none of these tools. */
export function isWorker(env: Environment): boolean {
  return Boolean(env.DOGGED_RUN_ID);
}

interface Definition<Schema extends z.ZodObject> extends Omit<ChatTool, "call"> {
  readonly input: Schema;
  /** `given` is `input` as it was before it was parsed. */
  run(input: z.output<Schema>, context: ChatContext, given: Record<string, unknown>): Promise<ChatResult>;
}

/** Models write `null` for an argument that they leave out. */
function withoutNulls(args: unknown): unknown {
  if (typeof args !== "object" || args === null || Array.isArray(args)) return args;
  const given = Object.entries(args).filter(([, value]) => value !== null);
  return Object.fromEntries(given.map(([name, value]) => [name, withoutNulls(value)]));
}

export function defineChatTool<Schema extends z.ZodObject>({ run, ...tool }: Definition<Schema>): ChatTool {
  const { name, input, shellFields = [] } = tool;
  async function attempt(args: unknown, context: ChatContext): Promise<ChatResult> {
    if (isWorker(context.dogged.runtime.host.env)) {
      throw new DoggedError("not-for-workers", `A step of a run may not use ${name}.`, {
        hint: "Ask for a person instead: end your answer with `GOAL: blocked <reason>`.",
      });
    }
    const hint = `${name} takes: ${Object.keys(input.shape).join(", ")}.`;
    const given = withoutNulls(args ?? {}) as Record<string, unknown>;
    return run(parseInput(input, given, hint) as z.output<Schema>, context, given);
  }
  return {
    ...tool,
    shellFields,
    async call(args, context): Promise<ChatResult> {
      const { redact } = context.dogged.runtime.host;
      const warnings: string[] = [];
      const onWarning = (message: string): void => void warnings.push(`Warning: ${message}`);
      const result = await attempt(args, { ...context, onWarning }).catch((thrown: unknown): ChatResult => {
        const error = errorData(thrown, redact);
        return { text: `${error.code}: ${error.message}\n${error.hint}`, data: { error }, isError: true };
      });
      return { ...result, text: redact(plainText([result.text, ...warnings].join("\n"))) };
    },
  };
}
