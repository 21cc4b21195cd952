import { expect, test } from "vitest";
import { deliveryExtension } from "../src/extension.js";

test("the approval of a mending goal is taken only for the files that it was asked for", () => {
  const stopped = { step: "~mend-1", told: [], approval: { message: "Accept?", requestedAt: 1, tree: "asked" } };
  const run = { id: "r", outcome: { status: "awaiting-approval" }, updatedAt: 2 };
  const approve = (tree: string) => deliveryExtension.command({ stopped }, { type: "approve", tree }, run);
  expect(approve("other")).toMatchObject({ refused: { code: "approval-stale" } });
  expect(approve("asked")).toMatchObject({ wake: true, patch: { stopped: { told: [{ type: "approve" }] } } });
});
