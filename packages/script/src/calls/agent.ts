import { resolve } from "node:path";
import {
  type AgentNeeds,
  type AgentTask,
  assertUsable,
  type Profile,
  protectionOf,
  runAgentTask,
  type TaskResult,
  warnOfUnmatchedProtect,
} from "@dogged/core";
import { messageOf } from "@dogged/errors";
import { estimateTokens } from "@dogged/scheduler";
import type { Call, Halt, Outcome, Work } from "../replay/call.js";
import type { CallLimiter } from "../replay/call-limiter.js";
import { hashOf } from "../replay/keys.js";
import type { Pass } from "../run/pass.js";
import type { AgentResult } from "../types.js";
import { withInputs } from "./agent-prompt.js";
import { type AnswerSchema, answerSchemaOf, schemaIdentity } from "./answer-schema.js";
import type { AgentRequest } from "./options.js";
import { factsOf, outcomeOfTask, whoFor } from "./task.js";

export interface Variant {
  readonly kind: "agent" | "review" | "reply";
  /** It is asked not to write, even if its program cannot be held to that. */
  readonly reads?: boolean;
  readonly review?: AgentTask["review"];
  /** Why an answer will not do. */
  reject?(text: string): string | undefined;
}

export const resultIn = ({ value }: Outcome): AgentResult => value as AgentResult;

function failed(outcome: Outcome, error: string): Outcome {
  return { ...outcome, error, value: { ...resultIn(outcome), ok: false, structured: undefined, error } };
}

/** Fails a successful outcome whose answer does not pass the schema. Otherwise it gives the parsed answer too. */
async function checked(outcome: Outcome, schema: AnswerSchema | undefined): Promise<[Outcome, unknown?]> {
  if (!schema || outcome.error !== undefined) return [outcome];
  const parsed = await schema
    .parse(resultIn(outcome).structured)
    .catch((error: unknown) => ({ error: `invalid-output: ${messageOf(error)}` }));
  return "error" in parsed ? [failed(outcome, parsed.error)] : [outcome, parsed.value];
}

export type AgentCalls = (request: AgentRequest, variant: Variant) => Call<AgentResult>;

/** Describes a script's agent calls. Each role is looked up once in a pass. */
export function agentCalls(pass: Pass, limiter: CallLimiter): AgentCalls {
  const { host, input, state } = pass.run;
  const profiles = new Map<string, Promise<Profile>>();
  const usable = new Map<string, Promise<void>>();

  function profileOf({ role, skills, systemPrompt, agent, model }: AgentRequest): Promise<Profile> {
    const request = { ...whoFor(input, { agent, model }), role, skills, systemPrompt };
    return cached(profiles, request, async () => {
      const profile = await host.profile(request);
      for (const warning of profile.warnings) host.warn(warning);
      return profile;
    });
  }

  return (request, { kind, reads, review, reject }) => {
    const { description, ...shaping } = request;
    const { maxTurns, graceTurns, protect, allowEdit, worktree: isolate } = request;
    const schema = request.schema && answerSchemaOf(request.schema);
    const inputs = request.inputs && [...new Set(request.inputs.map((path) => resolve(state.root, path)))].sort();
    const label = pass.label(description ?? request.prompt.slice(0, 2000));

    async function hash(): Promise<string> {
      const { systemPrompt, access, maxTurns, skills } = await profileOf(request);
      return hashOf([systemPrompt, access, maxTurns, skills.map((skill) => skill.hash)]);
    }

    async function outcomeOf(result: TaskResult, agent: string): Promise<Outcome | Halt> {
      const { ok, failure, structured, text } = result;
      if (failure?.category === "auth")
        limiter.refuse(agent, { status: "failed", reason: "auth", message: failure.message, hint: failure.hint });
      const outcome = outcomeOfTask(pass, result, { ...factsOf(result), structured: ok ? structured : undefined });
      if ("halt" in outcome) return outcome;
      const objection = ok ? reject?.(text) : undefined;
      return objection ? failed(outcome, objection) : (await checked(outcome, schema))[0];
    }

    async function prepare(): Promise<Work> {
      // A bad pattern is the script's mistake, and is thrown there.
      protectionOf(protect ?? [], allowEdit ?? []);
      warnOfUnmatchedProtect(pass.run, protect);
      const profile = await profileOf(request);
      const demanded: AgentNeeds["access"] = request.disableTools ? "none" : request.readOnly && "read-only";
      const needs = { limits: state.limits, maxTurns: maxTurns !== undefined, ...(demanded && { access: demanded }) };
      await cached(usable, [profile.agent, profile.fallbacks, needs], () => assertUsable(profile, needs, host));
      const allowed = profile.access ?? "write";
      const access = allowed === "none" ? allowed : (demanded ?? (reads ? "read-only" : allowed));
      const promptNow = (): Promise<string> => withInputs(request.prompt, inputs ?? [], state.root, access !== "none");
      const first = await promptNow();
      const agent = `${profile.agent.name}/${profile.agent.model ?? ""}`;
      const task = { label, profile, access, maxTurns, graceTurns, isolate, protect, allowEdit, review };
      return {
        writes: access === "write",
        spends: { agent, tokens: estimateTokens(first) + estimateTokens(profile.systemPrompt ?? "") },
        async perform({ step }): Promise<Outcome | Halt> {
          const ask = async (): Promise<TaskResult> =>
            runAgentTask(pass.run, {
              ...task,
              step,
              schema: schema?.json,
              // The inputs may have changed, or gone, while the call waited for its turn.
              prompt: await promptNow().catch(() => first),
              ...(access !== "write" && { writes: [] }),
              outagesOnly: state.limits.maxFailures === undefined,
            });
          return outcomeOf(await (access === "write" && !isolate ? pass.gate.writing(ask) : ask()), agent);
        },
      };
    }

    return {
      kind,
      label,
      fields: { ...shaping, inputs, schema: schema && schemaIdentity(schema.json) },
      effort: "process",
      ...(inputs && { inputs }),
      ...((request.role ?? request.skills) && { definition: { what: "role or a skill", hash } }),
      prepare,
      async read(recorded): Promise<AgentResult> {
        const [outcome, structured] = await checked(recorded, schema);
        const result = resultIn(outcome);
        return result.ok && structured !== undefined ? { ...result, structured } : result;
      },
    };
  };
}

function cached<Value>(cache: Map<string, Value>, key: unknown, make: () => Value): Value {
  const name = JSON.stringify(key);
  const value = cache.get(name) ?? make();
  cache.set(name, value);
  return value;
}
