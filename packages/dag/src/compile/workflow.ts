import type { Host } from "@dogged/core";
import { findWorkflow, readSource } from "../file/source.js";
import { hashOf, type Workflow } from "../graph.js";
import { Compilation, type CompileOptions } from "./context.js";
import { type Argument, compileFile, includeFile } from "./file.js";
import { unmatchedIn } from "./unmatched.js";

const DEFAULT_CONCURRENCY = 16;

export interface CompiledWorkflow {
  readonly workflow: Workflow;
  readonly args: readonly Argument[];
  readonly warnings: readonly string[];
}

/** Reads and checks a workflow and all that it names. Throws an `InvalidWorkflowError` with every problem found. */
export async function compileWorkflow(
  fileOrName: string,
  host: Host,
  options: CompileOptions = {},
): Promise<CompiledWorkflow> {
  const { root } = host.project;
  const source = await readSource(findWorkflow(fileOrName, root), root);
  const compilation = new Compilation(host, options, includeFile);
  const place = { compilation, source, files: [], depth: 0, agent: options.agent ?? {}, inherited: {} };
  const compiled = await compileFile(place).finally(() => compilation.problems.throwIfAny());
  if (!compiled) throw new Error(`${source.shown} was not compiled, though it has no problem.`);
  const { graph, args, fields } = compiled;
  const workflow = {
    name: fields.name ?? source.name,
    description: fields.description,
    file: source.file,
    hash: hashOf(source.text),
    sources: [source.file, ...compilation.included],
    graph,
    concurrency: fields.concurrency ?? DEFAULT_CONCURRENCY,
    coalesce: fields.coalesce ?? false,
    recover: fields.recover ?? 0,
    profiles: compilation.profiles,
    specs: compilation.specs,
  };
  return { workflow, args, warnings: [...compilation.warnings, ...unmatchedIn(graph, compilation)] };
}
