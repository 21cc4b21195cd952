import { type Host, hostFor, type Limits, mergeLimits } from "@dogged/core";
import { isDoggedError } from "@dogged/errors";
import { compileWorkflow } from "../compile/workflow.js";
import { type GraphNode, hashOf } from "../graph.js";
import { bindArguments } from "../run/prepare.js";
import { type DagInput, type NodeRecord, own } from "../run/state.js";
import type { StoredRun } from "./dag-run.js";
import type { DraftRequest, RerunOptions } from "./request.js";

/** The parent's workflow as it is defined today. */
export interface Redefinition {
  readonly input: DagInput;
  readonly limits: Limits;
  readonly warnings: readonly string[];
  /** Whether the record was made under another definition, or for other arguments. */
  isRedefined(node: GraphNode, record: Pick<NodeRecord, "definition">): boolean;
}

function agentFor({ agent, agentCmd, model }: RerunOptions, before: DagInput["agent"]): DagInput["agent"] {
  const isAnother = (agent ?? agentCmd) !== undefined && (agent !== before.agent || agentCmd !== before.agentCmd);
  return isAnother ? { agent, agentCmd, model } : { ...before, model: model ?? before.model };
}

export async function redefine(host: Host, parent: StoredRun, request: DraftRequest): Promise<Redefinition> {
  const { options } = request;
  const limits = mergeLimits(parent.state.limits, request.limits);
  const { file, graph, concurrency, args: oldArgs, agent: oldAgent } = parent.input;
  const { root } = parent.state;
  const agent = agentFor(options, oldAgent);
  const compiled = await compileWorkflow(file, hostFor(host, parent.state.executor), { agent, limits, root });
  // Choosing another agent for the rerun redefines nothing, so records are compared under the earlier choice.
  const comparable =
    hashOf(agent) === hashOf(oldAgent)
      ? compiled
      : await compileWorkflow(file, host, { agent: oldAgent, root, anyAgent: true }).catch((error: unknown) => {
          if (!isDoggedError(error)) throw error;
          host.warn(`The earlier agent cannot be looked up, so its nodes count as redefined: ${error.message}`);
          return compiled;
        });
  const definitions = new Map(comparable.workflow.graph.nodes.map(({ id, definition }) => [id, definition]));
  // A value that came from a default follows the default.
  const given = compiled.args.flatMap(({ name, required }) => {
    const value = own(oldArgs, name);
    return value !== undefined && (required || value !== own(graph.args, name)) ? [[name, value]] : [];
  });
  const args = bindArguments(compiled, { ...Object.fromEntries(given), ...options.args });
  // The new run has an artifact folder of its own, which lacks what a node put into the old one.
  const differs = (use: string): boolean =>
    use === "run.artifacts" || (use.startsWith("args.") && own(args, use.slice(5)) !== own(oldArgs, use.slice(5)));
  return {
    input: { ...compiled.workflow, args, agent, concurrency },
    limits,
    warnings: compiled.warnings,
    isRedefined: (node, record) => record.definition !== definitions.get(node.id) || (node.uses ?? []).some(differs),
  };
}
