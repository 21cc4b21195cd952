import { expect, test } from "vitest";
import { type Death, decideRevival } from "../src/revival.js";

const [HOUR, NOW] = [3_600_000, Date.UTC(2030, 0, 1)];
const ago = (hours: number) => NOW - hours * HOUR;
const times = (count: number, hoursAgo: number) => Array.from({ length: count }, () => ago(hoursAgo));

const decide = (more: Partial<Death>) => {
  const death = { id: "r", status: "interrupted", isStopping: false, asksPerson: false, missing: [], revivals: [] };
  return decideRevival({ ...death, updatedAt: ago(1), progressedAt: ago(2), ...more }, NOW, {
    withinMs: 24 * HOUR,
    supply: "Add it.",
  });
};

test.each([
  ["whose runner died", {}, { action: "resume" }],
  ["that someone else has resumed", { status: "running" }, { action: "none" }],
  ["that a person paused", { status: "paused" }, { action: "leave" }],
  ["that died while a person paused it", { isStopping: true }, { action: "leave" }],
  ["that a shutdown paused", { status: "paused", terminated: "before-restart" }, { action: "resume" }],
  ["that SIGTERM paused an hour ago", { status: "paused", terminated: "in-this-boot" }, { action: "leave" }],
  [
    "that SIGTERM has just paused",
    { status: "paused", terminated: "in-this-boot", updatedAt: NOW },
    { action: "wait" },
  ],
  ["that waits for a person", { status: "awaiting-approval" }, { action: "leave" }],
  ["that died long ago", { updatedAt: ago(25) }, { action: "report", hint: "dogged resume r" }],
  ["whose long wait has just ended", { updatedAt: ago(150), wakeAt: ago(1) }, { action: "resume" }],
  ["whose wait ended long ago", { updatedAt: ago(150), wakeAt: ago(30) }, { action: "report" }],
  ["that still waits for a usage limit", { updatedAt: ago(50), wakeAt: ago(-9) }, { action: "resume" }],
  ["whose question has time left", { asksPerson: true, wakeAt: ago(-2) }, { action: "wait", until: ago(-2) }],
  ["whose question has timed out", { asksPerson: true, wakeAt: ago(0) }, { action: "resume" }],
  ["that was revived four times in vain", { revivals: times(4, 1) }, { action: "resume" }],
  ["that was revived five times in vain", { revivals: times(5, 1) }, { action: "stop", reason: "keeps-dying" }],
  ["that got further after many revivals", { revivals: times(19, 3) }, { action: "resume" }],
  ["that gets further, and dies all day", { revivals: times(20, 3) }, { action: "stop", reason: "keeps-dying" }],
  ["that died often on other days", { revivals: times(40, 30), progressedAt: ago(99) }, { action: "resume" }],
  ["that lacks a variable", { missing: ["KEY"] }, { action: "stop", message: expect.stringMatching(/KEY.*Add it/) }],
])("a run %s", (_what, death, decision) => {
  expect(decide(death)).toMatchObject(decision);
});
