import { resolve } from "node:path";
import {
  type AgentNeeds,
  type AgentTask,
  assertUsable,
  type Profile,
  type ProfileRequest,
  protectionOf,
  runAgentTask,
  warnOfUnmatchedProtect,
} from "@dogged/core";
import { messageOf } from "@dogged/errors";
import { estimateTokens } from "@dogged/scheduler";
import type { Call, Outcome, Work } from "../replay/call.js";
import type { CallLimiter } from "../replay/call-limiter.js";
import { hashOf } from "../replay/keys.js";
import type { ScriptInput } from "../run/events.js";
import type { Pass } from "../run/pass.js";
import { firstLine } from "../run/view.js";
import type { AgentResult } from "../types.js";
import { withInputs } from "./agent-prompt.js";
import { type AnswerSchema, answerSchemaOf, schemaIdentity } from "./answer-schema.js";
import type { AgentRequest } from "./options.js";
import { factsOf, outcomeOfTask } from "./task.js";

/** A call that names an agent leaves the run's agent and model behind. */
export function whoFor(input: ScriptInput, { agent, model }: Pick<ProfileRequest, "agent" | "model">): ProfileRequest {
  const isOther = agent !== undefined && agent !== input.agent;
  return isOther ? { agent, model } : { agent: input.agent, agentCmd: input.agentCmd, model: model ?? input.model };
}

export interface Variant {
  readonly kind: "agent" | "review" | "reply";
  /** It is asked not to write, even if its program cannot be held to that. */
  readonly reads?: boolean;
  readonly review?: AgentTask["review"];
  /** Why an answer will not do. */
  reject?(text: string): string | undefined;
}

const resultIn = ({ value }: Outcome): AgentResult => value as AgentResult;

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

/** Describes a script's agent calls. Each role is looked up once in a pass. */
export class Agents {
  private readonly pass: Pass;
  private readonly limiter: CallLimiter;
  private readonly profiles = new Map<string, Promise<Profile>>();
  private readonly usable = new Map<string, Promise<void>>();

  constructor(pass: Pass, limiter: CallLimiter) {
    this.pass = pass;
    this.limiter = limiter;
  }

  call(request: AgentRequest, variant: Variant): Call<AgentResult> {
    const { description, ...shaping } = request;
    const { root } = this.pass.run.state;
    const schema = request.schema && answerSchemaOf(request.schema);
    const inputs = request.inputs && [...new Set(request.inputs.map((path) => resolve(root, path)))].sort();
    const label = this.pass.run.host.redact(description ?? request.prompt.slice(0, 2000));
    const hash = async (): Promise<string> => {
      const { systemPrompt, access, maxTurns, skills } = await this.profileOf(request);
      return hashOf([systemPrompt, access, maxTurns, skills.map((skill) => skill.hash)]);
    };
    const call: Call<AgentResult> = {
      kind: variant.kind,
      label: firstLine(label, 60),
      fields: { ...shaping, inputs, schema: schema && schemaIdentity(schema.json) },
      effort: "process",
      ...(inputs && { inputs }),
      ...((request.role ?? request.skills) && { definition: { what: "role or a skill", hash } }),
      prepare: () => this.prepare(call, request, variant, schema),
      async read(recorded): Promise<AgentResult> {
        const [outcome, structured] = await checked(recorded, schema);
        const result = resultIn(outcome);
        return result.ok && structured !== undefined ? { ...result, structured } : result;
      },
    };
    return call;
  }

  private profileOf({ role, skills, systemPrompt, agent, model }: AgentRequest): Promise<Profile> {
    const { host, input } = this.pass.run;
    const request = { ...whoFor(input, { agent, model }), role, skills, systemPrompt };
    return cached(this.profiles, request, async () => {
      const profile = await host.profile(request);
      for (const warning of profile.warnings) host.warn(warning);
      return profile;
    });
  }

  private async prepare(
    call: Call<unknown>,
    request: AgentRequest,
    variant: Variant,
    schema: AnswerSchema | undefined,
  ): Promise<Work> {
    const { pass } = this;
    const { host, state } = pass.run;
    const { maxTurns, graceTurns, protect, allowEdit, worktree: isolate } = request;
    // A bad pattern is the script's mistake, and is thrown there.
    protectionOf(protect ?? [], allowEdit ?? []);
    warnOfUnmatchedProtect(pass.run, protect);
    const profile = await this.profileOf(request);
    const demanded: AgentNeeds["access"] = request.disableTools ? "none" : request.readOnly && "read-only";
    const needs = {
      limits: state.limits,
      maxTurns: maxTurns !== undefined,
      ...(demanded && { access: demanded }),
    } as const;
    await cached(this.usable, [profile.agent, profile.fallbacks, needs], () => assertUsable(profile, needs, host));
    const allowed = profile.access ?? "write";
    const access = allowed === "none" ? allowed : (demanded ?? (variant.reads ? "read-only" : allowed));
    const promptNow = (): Promise<string> =>
      withInputs(request.prompt, call.inputs ?? [], state.root, access !== "none");
    const first = await promptNow();
    const agent = `${profile.agent.name}/${profile.agent.model ?? ""}`;
    return {
      writes: access === "write",
      spends: { agent, tokens: estimateTokens(first) + estimateTokens(profile.systemPrompt ?? "") },
      perform: async ({ step }) => {
        const result = await runAgentTask(pass.run, {
          ...{
            step,
            label: call.label,
            profile,
            access,
            maxTurns,
            graceTurns,
            isolate,
            protect,
            allowEdit,
            schema: schema?.json,
          },
          // The inputs may have changed, or gone, while the call waited for its turn.
          prompt: await promptNow().catch(() => first),
          ...(access !== "write" && { writes: [] }),
          review: variant.review,
          outagesOnly: state.limits.maxFailures === undefined,
        });
        const { failure, structured, text } = result;
        if (failure?.category === "auth") {
          this.limiter.refuse(agent, {
            status: "failed",
            reason: "auth",
            message: failure.message,
            hint: failure.hint,
          });
        }
        const outcome = outcomeOfTask(pass, result, {
          ...factsOf(result),
          structured: result.ok ? structured : undefined,
        });
        if ("halt" in outcome) return outcome;
        const objection = result.ok ? variant.reject?.(text) : undefined;
        return objection ? failed(outcome, objection) : (await checked(outcome, schema))[0];
      },
    };
  }
}

function cached<Value>(cache: Map<string, Value>, key: unknown, make: () => Value): Value {
  const name = JSON.stringify(key);
  const value = cache.get(name) ?? make();
  cache.set(name, value);
  return value;
}
