import { format } from "node:util";
import { DoggedError, isDoggedError } from "@dogged/errors";
import { z } from "zod";
import { agentCalls } from "../calls/agent.js";
import { stepCall } from "../calls/code.js";
import { fanOut, pipeline, retry, withFeedback } from "../calls/flow.js";
import { Mail } from "../calls/mail.js";
import * as schemas from "../calls/options.js";
import { PLAN_NAMES, renderPlan } from "../calls/plans.js";
import { reviewCall } from "../calls/review.js";
import { commandCall, goalCall } from "../calls/task.js";
import { approvalCall, sleepCall } from "../calls/waits.js";
import type { Call } from "../replay/call.js";
import type { Replayer } from "../replay/replayer.js";
import { currentScope, inScope, type Scope, signalInScope } from "../script/scope.js";
import type { Context, Reply } from "../types.js";
import type { ScriptNotes } from "./notes.js";
import type { Pass } from "./pass.js";

const { argument, durationSchema, functionSchema, itemsSchema, textSchema } = schemas;

export interface ContextParts {
  readonly pass: Pass;
  readonly replayer: Replayer;
  readonly notes: ScriptNotes;
  /** For code that has lost its scope, such as a callback of a library with a queue of its own. */
  readonly root: Scope;
  saveVars(): void;
  /** An error of the script, with its file and line. */
  explain(error: unknown): string;
}

/** Gives one of our errors the stack of the place where this was called. */
function blameHere(): (error: unknown) => unknown {
  const here = new Error();
  return (error) => {
    if (!isDoggedError(error)) return error;
    const blamed = new DoggedError(error.code, error.message, { hint: error.hint, cause: error });
    return Object.assign(blamed, { stack: here.stack?.replace(/^.*/, () => String(error)) });
  };
}

const asOptions = (given: unknown): unknown => (typeof given === "string" ? { prompt: given } : given);

export function createContext(parts: ContextParts): Context {
  const { pass, replayer, notes, root } = parts;
  const { run } = pass;
  const agentCall = agentCalls(pass, replayer.limiter);
  const mail = new Mail(pass, replayer, agentCall);
  const total = run.state.limits.maxTokens ?? Infinity;

  /** Leaves the script's scope for the length of `work`, which is the host's code. */
  function enter<Value>(method: string, work: (scope: Scope) => Value): Value {
    const scope = currentScope() ?? root;
    if (scope.step === undefined) return inScope(undefined, () => work(scope));
    throw new DoggedError("call-inside-step", `ctx.${method} cannot be used inside the step "${scope.step}".`, {
      hint: "A finished step is not run again, so its calls would be lost on resume. Move the call out of the step.",
    });
  }

  async function request<Value>(method: string, describe: (scope: Scope) => Call<Value>): Promise<Value> {
    const blame = blameHere();
    try {
      return await enter(method, (scope) => replayer.request(describe(scope), scope));
    } catch (error) {
      throw blame(error);
    }
  }

  function recorded(kind: "now" | "random", value: number): number {
    return enter(kind, (scope) => replayer.match({ kind, label: kind, fields: {} }, scope, value).value ?? value);
  }

  const agent = (options: unknown): Promise<never> =>
    request("agent", (scope) => {
      const given = argument("agent", schemas.agentSchema, asOptions(options));
      return agentCall({ ...given, prompt: withFeedback(given.prompt, scope) }, { kind: "agent" });
    }) as Promise<never>;

  // The signatures that scripts see are in `Context`. Here every argument is unknown until it is checked.
  const methods = {
    agent,
    review: (options: unknown) =>
      request("review", (scope) => {
        const given = argument("review", schemas.reviewOptionsSchema, asOptions(options));
        return reviewCall(agentCall, { ...given, prompt: withFeedback(given.prompt, scope) });
      }),
    run: (command: unknown, options: unknown = {}) =>
      request("run", () =>
        commandCall(pass, argument("run", textSchema, command, "command"), argument("run", schemas.runSchema, options)),
      ),
    goal: (options: unknown) => request("goal", () => goalCall(pass, argument("goal", schemas.goalSchema, options))),
    approval: (message: unknown) =>
      request("approval", () => approvalCall(pass, argument("approval", textSchema, message, "message"))),
    sleep: (duration: unknown) => request("sleep", () => sleepCall(pass, argument("sleep", durationSchema, duration))),
    now: () => recorded("now", run.host.clock.now()),
    random: () => recorded("random", Math.random()),
    step: (name: unknown, work: (signal: AbortSignal) => unknown) =>
      request("step", (scope) => {
        const step = argument("step", textSchema, name, "name");
        return stepCall(pass, step, {
          source: String(argument("step", functionSchema, work)),
          run: async (stop) => inScope({ ...scope, step }, () => work(signalInScope({ ...scope, step }, stop))),
          after: parts.saveVars,
        });
      }),
    fanOut: async (items: unknown, limit: unknown, each: (item: unknown, index: number) => unknown) =>
      enter("fanOut", (scope) => {
        const list = [...argument("fanOut", itemsSchema, items, "items")];
        const most = argument("fanOut", schemas.limitSchema, limit, "limit");
        argument("fanOut", functionSchema, each);
        return fanOut(scope, list, most, each);
      }),
    pipeline: async (items: unknown, ...stages: ((...args: unknown[]) => unknown)[]) =>
      enter("pipeline", (scope) => {
        const list = [...argument("pipeline", itemsSchema, items, "items")];
        argument("pipeline", z.array(functionSchema), stages, "stage");
        const { call } = replayer.match({ kind: "pipeline", label: "pipeline", fields: {} }, scope);
        return pipeline(scope, list, stages, (index, stage, error) => {
          for (const tried of scope.retries) tried.failed.push(`${call}[${index}]`);
          replayer.noteFailure(`${call}[${index}]`, `stage ${stage + 1}`, parts.explain(error));
        });
      }),
    retry: async (call: unknown, options: unknown = {}) =>
      enter("retry", (scope) => {
        const { attempts, feedback } = argument("retry", schemas.retrySchema, options);
        if (typeof call !== "function") argument("retry", schemas.agentSchema, call, "call");
        const attempt = (number: number): unknown => (typeof call === "function" ? call(number) : agent(call));
        return retry(scope, attempt, { attempts, feedback: feedback as string | undefined }, (calls) =>
          run.record({ type: "script.overcame", calls: [...calls] }),
        );
      }),
    mail(to: unknown, body: unknown): string {
      const blame = blameHere();
      return enter("mail", (scope) =>
        mail.send(argument("mail", textSchema, to, "to"), argument("mail", textSchema, body, "body"), scope, blame),
      );
    },
    async gatherReplies(ids: unknown, timeout: unknown): Promise<Reply[]> {
      const replies = await request("gatherReplies", () =>
        mail.gather(
          argument("gatherReplies", z.array(z.string()), ids, "ids"),
          argument("gatherReplies", durationSchema.optional(), timeout, "timeout"),
        ),
      );
      return (await Promise.all(replies)).flat();
    },
    renderTemplate: (name: unknown, values: unknown) =>
      renderPlan(
        argument("renderTemplate", z.enum(PLAN_NAMES), name, "name"),
        argument("renderTemplate", z.object({ task: textSchema }), values).task,
      ),
    phase: (name: unknown) => enter("phase", () => notes.phase(argument("phase", textSchema, name))),
    log: (...words: unknown[]) => enter("log", () => notes.log(format(...words))),
    setResult: (result: unknown) => enter("setResult", () => notes.setResult(result)),
  };
  return Object.freeze({
    ...(methods as Pick<Context, keyof typeof methods>),
    vars: notes.vars,
    args: Object.freeze({ ...run.input.args }),
    budget: Object.freeze({
      total,
      spent: () => replayer.tokens,
      remaining: () => Math.max(0, total - replayer.tokens),
    }),
    signal: signalInScope(root, pass.signal),
    cwd: run.state.root,
    runId: run.state.id,
  });
}
