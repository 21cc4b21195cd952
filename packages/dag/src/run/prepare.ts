import type { Host, NewRun, Prepared } from "@dogged/core";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { expandPattern } from "@dogged/path-set";
import { z } from "zod";
import { argumentProblems } from "../compile/file.js";
import { type CompiledWorkflow, compileWorkflow } from "../compile/workflow.js";
import { allNodes } from "../graph.js";
import { reusedRecordSchema } from "./node-record.js";
import type { DagInput } from "./state.js";

const name = z.string().min(1).optional();

export const dagRequestSchema = z.object({
  /** An absolute path, or the name of a workflow in `.dogged/workflows` or of a shipped one. */
  file: z.string().min(1),
  args: z.record(z.string(), z.string()).optional(),
  concurrency: z.int().positive().optional(),
  agent: name,
  agentCmd: name,
  model: name,
  /** For a rerun: see `DagInput`. */
  reused: z.record(z.string(), reusedRecordSchema).optional(),
  feedback: z.record(z.string(), z.string()).optional(),
  lineage: z.array(z.string()).optional(),
});
export type DagRequest = z.infer<typeof dagRequestSchema>;

function parseRequest(request: unknown): DagRequest {
  const { data, error } = dagRequestSchema.safeParse(request);
  if (data) return data;
  throw new DoggedError("invalid-request", z.prettifyError(error), { hint: `${PROGRAM} run --help`, cause: error });
}

/** The values of all the arguments. Throws `invalid-args`. */
export function bindArguments(
  { workflow, args }: CompiledWorkflow,
  given: Readonly<Record<string, string>> = {},
): Record<string, string> {
  const problems = argumentProblems(args, Object.keys(given));
  if (problems.length === 0) return { ...workflow.graph.args, ...given };
  const usage = args.map(({ name, required }) => (required ? `--arg ${name}=VALUE` : `[--arg ${name}=VALUE]`));
  throw new DoggedError("invalid-args", problems.join("\n"), {
    hint: [`${PROGRAM} run`, workflow.file, ...usage].join(" "),
  });
}

/** An optional argument named `check` that has no default of its own gets the config's checks, as one command. */
function configuredCheck({ args }: CompiledWorkflow, { defaults: { checks = [] } }: Host): { check?: string } {
  const isOpen = args.some((argument) => argument.name === "check" && !argument.required && !argument.default);
  if (!isOpen || checks.length === 0) return {};
  return { check: checks.length === 1 ? checks.join() : checks.map((check) => `(${check}\n)`).join(" && ") };
}

/** Only a pattern that names a place reaches ignored files: `**` does not ask for every build product. */
function placesIn(pattern: string): string[] {
  if (pattern.includes("{{")) return [];
  const choices = expandPattern(pattern);
  const places = choices.filter((choice) => !/^[!*]/.test(choice));
  // The spelling with braces would bring back the choices that were left out.
  return places.length === choices.length ? [pattern] : places.filter((place) => !place.includes("{"));
}

/** What the core needs to know of a run with this input. */
function preparedFrom(input: DagInput): Prepared<DagInput> {
  const include = new Set<string>();
  let writes = input.rerun?.history.some(({ undo }) => undo) ?? false;
  for (const node of allNodes(input.graph)) {
    const isAgent = node.calls !== undefined && !node.body;
    writes ||=
      node.workspace === "exclusive" || (node.workspace === "shared" && (isAgent || node.isolate !== undefined));
    for (const pattern of [...(node.reads ?? []), ...(node.writes ?? [])].flatMap(placesIn)) include.add(pattern);
  }
  // The arguments that differ from their defaults tell runs apart, so they come first in the title.
  const isDefault = ([name, value]: [string, string]): number => Number(input.graph.args?.[name] === value);
  const args = Object.fromEntries(Object.entries(input.args).sort((a, b) => isDefault(a) - isDefault(b)));
  return { input, title: input.name, args, writes, include: [...include] };
}

/** A rerun's input, which must be exactly the one that it was planned with. */
export class FrozenRequest {
  readonly input: DagInput;

  constructor(input: DagInput) {
    this.input = input;
  }
}

export async function prepare(
  raw: unknown,
  run: Pick<NewRun, "root" | "limits">,
  host: Host,
): Promise<Prepared<DagInput>> {
  if (raw instanceof FrozenRequest) return preparedFrom(raw.input);
  const { file, args, concurrency, agent, agentCmd, model, reused, feedback, lineage } = parseRequest(raw);
  const chosen = { agent, agentCmd, model };
  const compiled = await compileWorkflow(file, host, { agent: chosen, limits: run.limits, root: run.root });
  const { workflow, warnings } = compiled;
  const bound = bindArguments(compiled, { ...configuredCheck(compiled, host), ...args });
  for (const warning of warnings) host.warn(warning);
  const settings = { args: bound, agent: chosen, concurrency: concurrency ?? workflow.concurrency };
  return preparedFrom({ ...workflow, ...settings, reused, feedback, lineage });
}
