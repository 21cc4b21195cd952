import {
  type Approval,
  awaitApproval,
  type NodeContext,
  type NodeKind,
  type NodeResult,
  type PreparedNode,
} from "@dogged/core";
import { z } from "zod";
import { duration, text } from "../file/fields.js";
import { awaitingApproval } from "./task.js";

const fields = z.object({
  approval: text.describe("What a person is asked. It may hold templates."),
  expires: duration.optional().describe("How long the request stands before the node fails."),
});
type Spec = z.infer<typeof fields>;

function resultOf(approval: Approval | undefined, node: NodeContext): NodeResult {
  if (!approval) return { status: "failed", reason: "cancelled", message: "It was cancelled." };
  const { status, tree, comment: output = "" } = approval;
  if (status === "approved") return { status: "succeeded", output, before: tree, after: tree };
  if (status === "expired")
    return { status: "failed", reason: status, message: "Nobody approved it in time.", permanent: true };
  if (status === "rejected") {
    const message = output ? `Rejected: ${output}` : "It was rejected.";
    return { status: "failed", reason: status, message, output, permanent: true };
  }
  return { status: "waiting", outcome: awaitingApproval(node, approval) };
}

export const approvalKind: NodeKind<Spec, Spec> = {
  name: "approval",
  fields,
  prepare(spec, context): PreparedNode<Spec> {
    context.template(["approval"], spec.approval);
    return { spec, workspace: "read", passive: true };
  },
  async run(spec, node): Promise<NodeResult> {
    const approval = await awaitApproval(node.run, {
      node: node.id,
      step: node.stepName("tree"),
      message: node.render(spec.approval),
      expiresInMs: spec.expires ?? node.timeoutMs,
      signal: node.signal,
      latest: () => node.approval,
      nextCommand: () => node.nextCommand(),
      whenStill: (look) => node.withWorkspace("read", look),
    });
    return resultOf(approval, node);
  },
};
