import { parseWritten } from "@dogged/core";
import { isDoggedError } from "@dogged/errors";
import { type FileFields, fileFields, isMapping } from "../file/fields.js";
import { MAX_NESTING } from "../file/limits.js";
import { advice, InvalidWorkflowError, quote } from "../file/problem.js";
import { findWorkflow, isScriptFile, parseSource, readSource } from "../file/source.js";
import { type Graph, hashOf } from "../graph.js";
import { checkEnv } from "./common.js";
import { type Compilation, type IncludeFile, type Place, reporterAt } from "./context.js";
import { compileGraph } from "./graph.js";
import { type Report, reportIssues } from "./problems.js";
import { referencesOf } from "./scope.js";

export interface Argument {
  readonly name: string;
  readonly required: boolean;
  readonly default: string;
  readonly description?: string | undefined;
}

export interface CompiledFile {
  readonly fields: Omit<FileFields, "nodes">;
  readonly args: readonly Argument[];
  readonly graph: Graph;
}

function argumentsOf({ args = {} }: Pick<FileFields, "args">): Argument[] {
  return Object.entries(args).map(([name, declared]) => {
    const given = typeof declared === "string" ? { default: declared } : (declared ?? {});
    const required = Boolean(given.required) && given.default === undefined;
    return { name, required, default: given.default ?? "", description: given.description };
  });
}

/** What is wrong with giving these arguments, as sentences. */
export function argumentProblems(declared: readonly Argument[], given: readonly string[]): string[] {
  const names = declared.map(({ name }) => name);
  const unknown = given.filter((name) => !names.includes(name));
  const missing = declared.filter(({ name, required }) => required && !given.includes(name));
  return [
    ...unknown.map((name) => `The workflow takes no argument ${quote(name)}.${advice(name, names)}`),
    ...missing.map(
      ({ name, description }) => `The argument ${quote(name)} is required${description ? `: ${description}` : "."}`,
    ),
  ];
}

/** Keys that begin with `x-` are free, as a place for YAML anchors. */
function parseFields(raw: unknown, report: Report): FileFields | undefined {
  if (!isMapping(raw)) return void report([], "A workflow is a mapping with the key `nodes`.");
  const own = Object.fromEntries(Object.entries(raw).filter(([key]) => !key.startsWith("x-")));
  reportIssues(parseWritten(fileFields, own).error?.issues ?? [], Object.keys(fileFields.shape), report);
  return parseWritten(fileFields.strip(), own).data;
}

export async function compileFile(around: Omit<Place, "path">): Promise<CompiledFile | undefined> {
  const { source, compilation } = around;
  const top: Place = { ...around, path: [], files: [...around.files, source.shown] };
  const report = reporterAt(top);
  const parsed = parseFields(await parseSource(source), report);
  if (!parsed) return undefined;
  const { nodes, ...fields } = parsed;
  const args = argumentsOf(fields);
  const options = { args: args.map(({ name }) => name), variables: [] };
  const before = compilation.problems.count;
  const bare = { ...options, needs: new Map(), comesAfter: () => false };
  checkEnv(fields.env ?? {}, referencesOf({ scope: bare }, report), report);
  const env = compilation.problems.count === before ? fields.env : undefined;
  const chosen = around.agent.agent ?? around.agent.agentCmd;
  const model = around.agent.model ?? (chosen && fields.agent && chosen !== fields.agent ? undefined : fields.model);
  const agent = { ...(chosen ? around.agent : { agent: fields.agent }), model };
  const inside = { ...top, agent, strict: fields.strict, path: ["nodes"] };
  const { graph, scope } = await compileGraph(nodes, { ...options, env }, inside);
  if (fields.output) referencesOf({ scope }, report).template(["output"], fields.output);
  const defaults = Object.fromEntries(args.map((argument) => [argument.name, argument.default]));
  return { fields, args, graph: { ...graph, args: defaults, output: fields.output } };
}

/** Preparing a script parses it, and runs none of it. */
async function checkScript(file: string, { host, root }: Compilation): Promise<void> {
  await host.registry.runKind("script").prepare({ file, args: {} }, { id: "", root, artifacts: "", limits: {} }, host);
}

export const includeFile: IncludeFile = async ({ at, file, args }, place) => {
  const { compilation } = place;
  const report = reporterAt(place);
  const { root } = compilation.host.project;
  try {
    const source = await readSource(findWorkflow(file, root, place.source.directory), root);
    const isNew = !compilation.included.has(source.file);
    compilation.included.add(source.file);
    if (isScriptFile(source.file)) {
      if (isNew) await checkScript(source.file, compilation);
      return { script: { path: source.file, hash: hashOf(source.text) } };
    }
    if (place.files.includes(source.shown)) {
      report(at, `These workflows include each other: ${[...place.files, source.shown].join(" → ")}.`);
    } else if (place.depth > MAX_NESTING) {
      report(at, `Workflows may be nested ${MAX_NESTING} deep at most.`);
    } else {
      const compiled = await compileFile({ ...place, source });
      for (const problem of compiled ? argumentProblems(compiled.args, args) : []) report(["args"], problem);
      if (compiled) return { graph: compiled.graph };
    }
  } catch (error) {
    if (error instanceof InvalidWorkflowError) compilation.problems.addPlaced(error.problems);
    else if (isDoggedError(error) && !/agent/.test(error.code)) report(at, error.message);
    else throw error;
  }
  return {};
};
