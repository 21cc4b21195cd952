// An earlier version ran a prompt node's check as a plain command, after the merge. A try that got that far ends so.
import { type NodeContext, type NodeResult, runCommandTask } from "@dogged/core";
import { nodeResultOf, taskOf } from "./task.js";

export function hasLateCheck(node: NodeContext): boolean {
  const { run } = node;
  const hasBegun = (name: string, step: string = node.stepName(name)): boolean =>
    run.finishedAt({ step, attempt: 1 }) !== undefined ||
    Object.values(run.state.open).some((open) => open.step === step);
  return !hasBegun("verdict") && (hasBegun("check") || hasBegun("merge"));
}

export async function runLateCheck(result: NodeResult, command: string, node: NodeContext): Promise<NodeResult> {
  const { env, signal } = taskOf(node);
  const task = { step: node.stepName("check"), label: `${node.id} check`, command, env, signal };
  const ran = await node.withWorkspace("read", () => runCommandTask(node.run, { ...task, purpose: "check" }));
  const check = nodeResultOf(ran, node, undefined);
  if (check.status === "succeeded") return result;
  const { status: _status, ...facts } = result;
  if (check.status === "waiting") return { ...check, ...facts };
  return { ...check, ...facts, reason: "check-failed", message: `Its check \`${command}\` failed. ${check.message}` };
}
