// The terms on which a goal's claims are judged, from its request and the config.
import { resolve } from "node:path";
import {
  type AgentChoice,
  assertUsable,
  type Host,
  type NewRun,
  type Profile,
  pathWithin,
  readTextFile,
} from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { pathSet } from "@dogged/path-set";
import { type VerifierOptions, verifierOptionsSchema } from "@dogged/verifier/schema";
import type { z } from "zod";
import type { Contract, goalRequestSchema } from "./contract.js";

type Request = z.output<typeof goalRequestSchema>;

const LONGEST_SPECS = 200_000;

/** A read-only goal changes no code, so it takes nothing from the config. */
export function verifierOptionsOf(
  request: VerifierOptions & Pick<Request, "readOnly">,
  { defaults }: Host,
): VerifierOptions {
  const names = verifierOptionsSchema.keyof().options;
  const terms = names.map((name) => [name, request[name] ?? (request.readOnly ? undefined : defaults[name])]);
  const options = verifierOptionsSchema.parse(Object.fromEntries(terms));
  // A bad pattern is refused before anything is spent.
  pathSet(options.testReports ?? []);
  return options;
}

async function readSpecs(files: readonly string[], root: string, host: Host): Promise<Contract["specs"]> {
  const specs: NonNullable<Contract["specs"]> = [];
  for (const file of files.map((path) => resolve(root, path))) {
    const text = host.redact(await readTextFile(file, { maxBytes: 4 * LONGEST_SPECS }));
    specs.push({ path: pathWithin(root, file) ?? file, text });
  }
  if (specs.reduce((sum, { text }) => sum + text.length, 0) <= LONGEST_SPECS)
    return specs.length > 0 ? specs : undefined;
  throw new DoggedError("invalid-input", "The specifications have over 200,000 characters in all.", {
    hint: "Give only the part that this goal is to meet.",
  });
}

async function judgeAgentOf(
  request: Request,
  worker: Profile,
  run: NewRun,
  host: Host,
): Promise<AgentChoice | undefined> {
  const { judgeAgent: name = host.defaults.judgeAgent } = request;
  // A model is meant for the agent that it was written beside.
  const { judgeModel: model = name === host.defaults.judgeAgent ? host.defaults.judgeModel : undefined } = request;
  if (name === undefined && model === undefined) return undefined;
  const agent = name === undefined ? { ...worker.agent, model } : (await host.profile({ agent: name, model })).agent;
  await assertUsable({ ...worker, agent, fallbacks: [] }, { limits: run.limits }, host);
  return agent;
}

/** Naming a judge or a specification asks for a judge. The config's judge is used only when one is asked for. */
export async function judgeTermsOf(
  request: Request,
  worker: Profile,
  run: NewRun,
  host: Host,
): Promise<Pick<Contract, "judge" | "judgeAgent" | "specs">> {
  const { specs = [], judge = Boolean(request.judgeAgent ?? request.judgeModel ?? specs[0]) } = request;
  const judgeAgent = judge ? await judgeAgentOf(request, worker, run, host) : undefined;
  return { judge, judgeAgent, specs: await readSpecs(specs, run.root, host) };
}
