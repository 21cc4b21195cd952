import { quote } from "../file/problem.js";
import type { GraphNode } from "../graph.js";
import type { VerifySpec } from "../nodes/verify.js";
import type { Report } from "./problems.js";
import type { Scope } from "./scope.js";

/** Tells each `prompt` node which `verify` node judges it. That is no part of its definition, so a rerun may reuse it. */
export function linkVerifiers(nodes: GraphNode[], scope: Scope, report: Report): void {
  for (const verifier of nodes.filter(({ kind }) => kind === "verify")) {
    const { verify: name, sendBack = 0 } = verifier.spec as VerifySpec;
    const at = nodes.findIndex(({ id }) => id === name);
    const worker = nodes[at];
    const problem = (message: string): void => report([verifier.id, "verify"], message);
    // A node that is missing here has problems of its own.
    if (!worker && scope.needs.has(name)) continue;
    if (worker?.kind !== "prompt") problem(`\`verify\` takes the name of a prompt node beside it, not ${quote(name)}.`);
    else if (!scope.comesAfter(verifier.id, name)) problem(`Add ${name} to this node's \`needs\`.`);
    else if (worker.verifiedBy) problem(`${worker.verifiedBy} verifies ${name} already. Put all the checks there.`);
    else if ((worker.spec as { check?: string }).check) problem(`${name} has a \`check\` of its own. Move it here.`);
    else {
      const calls = worker.calls && worker.calls * (1 + sendBack);
      nodes[at] = { ...worker, verifiedBy: verifier.id, calls, batch: undefined };
    }
  }
}
