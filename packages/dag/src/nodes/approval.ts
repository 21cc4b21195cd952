import { awaitApproval, type NodeKind, type NodeResult, type PreparedNode } from "@dogged/core";
import { z } from "zod";
import { duration, text } from "../file/fields.js";
import type { DagRun } from "../run/engine.js";
import { nodeOfStep } from "../run/state.js";
import { comesBefore, graphNodeOf, verifiedIn } from "../run/surroundings.js";
import { awaitingApproval } from "./task.js";

const fields = z.object({
  approval: text.describe("What a person is asked. It may hold templates."),
  expires: duration.optional().describe("How long the request stands before the node fails."),
});
type Spec = z.infer<typeof fields>;

export const approvalKind: NodeKind<Spec, Spec> = {
  name: "approval",
  fields,
  prepare(spec, context): PreparedNode<Spec> {
    context.template(["approval"], spec.approval);
    return { spec, workspace: "read", passive: true };
  },
  async run(spec, node): Promise<NodeResult> {
    const { run } = node;
    const { state, input } = run as DagRun;
    const isBefore = comesBefore(run, node.id);
    const commands = Object.entries(state.data.nodes).flatMap(([name, { status, spans }]) => {
      const tree = status === "succeeded" ? spans?.at(-1)?.after : undefined;
      return tree && isBefore(name) && graphNodeOf(run, name)?.kind === "run" ? { name, tree } : [];
    });
    const approval = await awaitApproval(run, {
      node: node.id,
      step: node.stepName("tree"),
      message: node.render(spec.approval),
      expiresInMs: spec.expires ?? node.timeoutMs,
      signal: node.signal,
      latest: () => node.approval,
      nextCommand: () => node.nextCommand(),
      whenStill: (look) => node.withWorkspace("read", look),
      whenAlone: (check) => node.withWorkspace("exclusive", check),
      verified: () => verifiedIn(state, input).filter(({ step }) => isBefore(nodeOfStep(step))),
      commands: () => commands,
    });
    if (!approval) return { status: "failed", reason: "cancelled", message: "It was cancelled." };
    const { status, tree, comment: output = "" } = approval;
    if (status === "approved") return { status: "succeeded", output, before: tree, after: tree };
    const refusal = { status: "failed", reason: status, permanent: true } as const;
    if (status === "expired") return { ...refusal, message: "Nobody approved it in time." };
    if (status !== "rejected") return { status: "waiting", outcome: awaitingApproval(node, approval) };
    return { ...refusal, message: output ? `Rejected: ${output}` : "It was rejected.", output };
  },
};
