import { type Approval, approvalOf, awaitApproval, type Command, formatDuration } from "@dogged/core";
import type { Call, Outcome, Work, WorkContext } from "../replay/call.js";
import type { Pass } from "../run/pass.js";
import type { ApprovalResult } from "../types.js";
import { inProcess } from "./code.js";

export function sleepCall(pass: Pass, duration: number): Call<void> {
  const label = `Sleep for ${formatDuration(duration)}`;
  const perform = ({ step, beganAt }: WorkContext): Promise<Outcome> =>
    inProcess(pass, step, label, async (attempt) =>
      (await attempt.sleepUntil(beganAt + duration, { atMostMs: duration })) ? {} : null,
    );
  const prepare = async (): Promise<Work> => ({ writes: false, perform });
  return { kind: "sleep", label, fields: { duration }, effort: "wait", prepare };
}

/** Puts to a person what a call's goal asks, and gives the answer as a command for that goal. */
export async function passOnApproval(pass: Pass, node: string, asked: Approval): Promise<Command> {
  const latest = (): Approval | undefined => approvalOf(pass.run.state.data.approvals, node);
  const isOpen = (): boolean => latest()?.status === "pending";
  pass.asked.add(node);
  const { message, tree, base, earlier, run } = asked;
  if (!latest() || latest()?.status === "withdrawn")
    pass.run.record({ type: "approval.requested", node, message, tree, base, earlier, run });
  await pass.waitForPerson(() => !isOpen(), true);
  const { status, comment } = latest() ?? {};
  return { type: status === "approved" ? "approve" : "reject", node: asked.node, comment };
}

export function approvalCall(pass: Pass, message: string): Call<ApprovalResult> {
  const { run, signal } = pass;
  const perform = async ({ step: node }: WorkContext): Promise<Outcome> => {
    const latest = (): Approval | undefined => approvalOf(run.state.data.approvals, node);
    const request = { node, step: `${node}~tree`, message, signal, latest, nextCommand: () => pass.commandOrIdle() };
    const before = new Map(pass.delivered);
    const passed = {
      verified: () => run.state.verified.filter(({ step }) => before.has(step)),
      commands: () => [...before].flatMap(([name, tree]) => (tree ? { name, tree } : [])),
      whenAlone: pass.gate.alone,
    };
    pass.asked.add(node);
    for (;;) {
      const approval = await awaitApproval(run, { ...request, ...passed });
      if (!approval) throw signal.reason;
      const { status, comment } = approval;
      if (status !== "pending") return { value: { approved: status === "approved", comment } };
      await pass.waitForPerson(() => latest()?.status !== "pending", true);
    }
  };
  return {
    kind: "approval",
    label: pass.label(message),
    fields: { message },
    effort: "wait",
    asksPerson: true,
    readsWorkspace: true,
    prepare: async () => ({ writes: false, perform }),
  };
}
