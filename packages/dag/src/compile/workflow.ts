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
  const around = { files: [], depth: 0, agent: options.agent ?? {}, inherited: {} };
  const compiled = await compileFile(source, around, compilation).finally(() => compilation.problems.throwIfAny());
  if (!compiled) throw new Error(`${source.shown} was not compiled, though it has no problem.`);
  const {
    name = source.name,
    description,
    concurrency = DEFAULT_CONCURRENCY,
    coalesce = false,
    recover = 0,
  } = compiled.fields;
  const { profiles, specs, warnings } = compilation;
  const { graph, args } = compiled;
  const workflow = {
    name,
    description,
    file: source.file,
    hash: hashOf(source.text),
    sources: [source.file, ...compilation.included],
    graph,
    concurrency,
    coalesce,
    recover,
    profiles,
    specs,
  };
  return { workflow, args, warnings: [...warnings, ...unmatchedIn(graph, compilation)] };
}
