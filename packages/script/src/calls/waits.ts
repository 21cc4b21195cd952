import { approvalOf, clip, formatDuration } from "@dogged/core";
import type { Call, Outcome } from "../replay/call.js";
import type { Pass } from "../run/pass.js";
import { firstLine } from "../run/view.js";
import type { ApprovalResult } from "../types.js";
import { inProcess } from "./code.js";

export const LONGEST_QUESTION = 20_000;

export function sleepCall(pass: Pass, duration: number): Call<void> {
  const label = `Sleep for ${formatDuration(duration)}`;
  return {
    kind: "sleep",
    label,
    fields: { duration },
    effort: "wait",
    prepare: async () => ({
      writes: false,
      perform: ({ step, beganAt }) =>
        inProcess(pass, step, label, async (attempt) => ((await attempt.sleepUntil(beganAt + duration)) ? {} : null)),
    }),
    read: () => undefined,
  };
}

export function approvalCall(pass: Pass, text: string): Call<ApprovalResult> {
  const { run } = pass;
  const { approvals } = run.state.data;
  const message = clip(run.host.redact(text), LONGEST_QUESTION);
  return {
    kind: "approval",
    label: firstLine(message, 60),
    fields: { message: text },
    effort: "wait",
    readsWorkspace: true,
    prepare: async () => ({
      writes: false,
      async perform({ step: node }): Promise<Outcome> {
        pass.asked.add(node);
        const { status: earlier = "withdrawn" } = approvalOf(approvals, node) ?? {};
        if (earlier === "withdrawn") run.record({ type: "approval.requested", node, message });
        await pass.waitForPerson(() => approvalOf(approvals, node)?.status !== "pending", true);
        // The end of the script withdraws its requests, and that is no answer.
        pass.signal.throwIfAborted();
        const { status, comment } = approvalOf(approvals, node) ?? {};
        return { value: { approved: status === "approved", comment } };
      },
    }),
    read: ({ value }) => Object(value),
  };
}
