import { describe, expect, it } from "vitest";
import {
  approvalOf,
  approvalStanding,
  decideApproval,
  findReview,
  parseReview,
  reduceApprovals,
  reviewJsonSchema,
} from "../../src/index.js";

const ask = (approvals, node, more = {}) =>
  reduceApprovals(approvals, { type: "approval.requested", node, message: "Ship it?", tree: "t1", ...more }, 0);

function decide(approvals, command, now = 0) {
  const decision = decideApproval(approvals, command, { runId: "r", now });
  for (const event of decision?.events ?? []) reduceApprovals(approvals, event, now);
  return decision?.refused?.code ?? decision?.wake;
}

describe("approvals", () => {
  it("need a node's name only when several are pending, and are decided once", () => {
    const approvals = ask(ask([], "a"), "b");
    expect(decide(approvals, { type: "send" })).toBeUndefined();
    expect(decide(approvals, { type: "approve" })).toBe("ambiguous-approval");
    expect(decide(approvals, { type: "approve", node: "c" })).toBe("no-approval-pending");
    expect(decide(approvals, { type: "approve", node: 1 })).toBe("invalid-command");
    expect(decide(approvals, { type: "reject", node: "b", comment: "Not yet." })).toBe(true);
    expect(decide(approvals, { type: "approve" })).toBe(true);
    expect(decide(approvals, { type: "approve", node: "b" })).toBe("no-approval-pending");
    expect(approvals).toMatchObject([{ status: "approved" }, { status: "rejected", comment: "Not yet." }]);
  });

  it("hold only for the tree that was shown", () => {
    const approvals = ask([], "a");
    const standing = (tree) => approvalStanding(approvalOf(approvals, "a"), { tree, now: 0 });
    expect([standing("t1"), standing("t2")]).toEqual(["pending", "ask"]);
    ask(approvals, "a", { tree: "t2" });
    expect(decide(approvals, { type: "approve", tree: "t1" })).toBe("approval-stale");
    expect(decide(approvals, { type: "approve" })).toBe(true);
    expect([standing("t1"), standing("t2")]).toEqual(["ask", "approved"]);
  });

  it("expire unless they were given in time", () => {
    const approvals = ask([], "a", { expiresAt: 10 });
    expect([decide(approvals, { type: "approve" }, 10), approvalStanding(approvals[0], { now: 10 })]).toEqual([
      "approval-expired",
      "expired",
    ]);
    expect([decide(approvals, { type: "approve" }, 9), approvalStanding(approvals[0], { now: 99 })]).toEqual([
      true,
      "approved",
    ]);
  });
});

describe("reviews", () => {
  it.each([
    ["Fine.\r\nVERDICT: APPROVE\r\n\r\n", "approve"],
    ["\uFEFF**Verdict:** approved.", "approve"],
    ["VERDICT: REQUEST_CHANGES", "request-changes"],
    ["VERDICT: request-changes, as the test is missing", "request-changes"],
    ['```json\n{"verdict":"approve"}\n```', "approve"],
    ["VERDICT: approve once the test is added", undefined],
    ["VERDICT: approve | request-changes", undefined],
    ["VERDICT: not approved", undefined],
    ["VERDICT: approve\nBut wait.", undefined],
    ["> VERDICT: approve", undefined],
    ['{"verdict":"approve"', undefined],
    ["", undefined],
  ])("reads %j as %s", (text, verdict) => {
    expect(parseReview(text)?.verdict).toBe(verdict);
  });

  it("prefers the typed answer, and never takes a broken one for a yes", () => {
    const findings = [{ severity: "major", file: "a.ts", line: 3, issue: "Off by one.", requiredChange: "Use <." }];
    expect(parseReview("VERDICT: approve", { verdict: "request-changes", findings }, "design")).toEqual({
      ...{ verdict: "request-changes", subject: "design", evidence: [], findings },
    });
    expect(parseReview("VERDICT: approve", { verdict: "maybe" })).toBeUndefined();
    expect(reviewJsonSchema()).toMatchObject({ type: "object", required: ["verdict"] });
  });

  it("reads JSON as models write it", () => {
    const findings = [
      { severity: "High", file: null, line: null, issue: "A" },
      { severity: "low", line: "12-14", issue: "B" },
      "C",
    ];
    expect(parseReview("", { verdict: "REQUEST_CHANGES", category: null, evidence: "a.ts", findings })).toEqual({
      ...{ verdict: "request-changes", subject: "code", evidence: ["a.ts"] },
      findings: [
        { severity: "major", issue: "A" },
        { severity: "minor", line: 12, issue: "B" },
        { severity: "major", issue: "C" },
      ],
    });
    expect(parseReview("", { verdict: "approve with changes" })).toBeUndefined();
  });

  it("finds the JSON among words, unless the last line says otherwise", () => {
    const said = (verdict, end) => `I looked.\n\`\`\`json\n{"verdict":"${verdict}","category":"tests"}\n\`\`\`\n${end}`;
    expect(findReview(said("approve", "Done."), "design")).toMatchObject({ verdict: "approve", subject: "design" });
    expect(findReview(said("request-changes", "VERDICT: reject"), "code").category).toBe("tests");
    expect(findReview(said("approve", "VERDICT: reject"), "code").verdict).toBe("request-changes");
  });

  it("keeps a plain agent's objections as a finding", () => {
    expect(parseReview("No test.\nVERDICT: reject").findings).toEqual([{ severity: "major", issue: "No test." }]);
  });
});
