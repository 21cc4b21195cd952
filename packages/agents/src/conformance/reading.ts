import assert from "node:assert/strict";
import {
  type AgentDriver,
  type AgentEvent,
  addUsage,
  agentReportSchema,
  NO_USAGE,
  totalTokens,
  type Usage,
} from "@dogged/core";
import { damager } from "./damage.js";
import { type ConformanceCase, type ConformanceSubject, type Recording, replay } from "./subject.js";

const ALARMING = "Error 429: rate limit and usage limit reached, 401 unauthorized, prompt is too long";
const KILLED = { code: null, signal: "SIGKILL" };
const DAMAGED_COPIES = 300;

/** As a journal would hold it, less what floating point adds to sums of money. */
function stored(value: unknown): unknown {
  const rounded = (_: string, field: unknown): unknown =>
    typeof field === "number" ? Number(field.toFixed(9)) : field;
  return JSON.parse(JSON.stringify(value ?? null, rounded));
}

function streamedUsage(events: readonly AgentEvent[]): Usage {
  return events.reduce((sum, event) => (event.type === "usage" ? addUsage(sum, event.usage) : sum), NO_USAGE);
}

function checkRecording(driver: AgentDriver, recording: Recording): void {
  const { events, report } = replay(driver, recording);
  agentReportSchema.parse(report);
  const actual = Object.keys(recording.expected).map((key) => [key, Reflect.get(report, key)]);
  assert.deepEqual(stored(Object.fromEntries(actual)), stored(recording.expected));
  assert.deepEqual(replay(driver, recording), { events, report }, "The same lines gave another report.");
  if (report.outcome === "ok") assert.notEqual(report.text.trim(), "", "An empty answer is not ok.");
  else if (report.outcome !== "cancelled") assert.ok(report.error, "A failure says what went wrong.");
  if (driver.capabilities.tokens === "live")
    assert.equal(totalTokens(streamedUsage(events)), totalTokens(report.usage));
  assert.ok(totalTokens(streamedUsage(events)) <= totalTokens(report.usage), "Usage events count something twice.");
  const open = new Set<string>();
  for (const event of events) {
    if (event.type === "tool-started") open.add(event.id);
    if (event.type === "tool-finished") assert.ok(open.delete(event.id), `${event.id} finished without a start.`);
  }
}

function checkCapabilities(driver: AgentDriver, successes: readonly Recording[]): void {
  const can = driver.capabilities;
  const replays = successes.map((recording) => replay(driver, recording));
  const seen = new Set(replays.flatMap(({ events }) => events.map(({ type }) => type)));
  assert.ok(seen.has("text"), "No recording of a success has a text event.");
  if (can.toolEvents) assert.ok(seen.has("tool-started") && seen.has("tool-finished"), "No tool events.");
  if (can.modelTurns) assert.ok(seen.has("model-turn"), "No model-turn event.");
  for (const { events, report } of replays) {
    if (can.conversation) assert.ok(report.conversation?.id, "No conversation.");
    if (can.tokens !== "none") assert.ok(totalTokens(report.usage) > 0, "No tokens.");
    if (can.cost !== "none") assert.notEqual(report.usage.cost, undefined, "No cost.");
    if (can.cost === "live") assert.notEqual(streamedUsage(events).cost, undefined, "No live cost.");
  }
}

/** The rules for readers. */
export function readingCases({ driver, recordings }: ConformanceSubject): ConformanceCase[] {
  const successes = recordings.filter(({ expected }) => expected.outcome === "ok");
  const rule = (name: string, check: () => void): ConformanceCase => ({ name, run: async () => check() });
  return [
    ...recordings.map((recording) => rule(`reads ${recording.name}`, () => checkRecording(driver, recording))),
    rule("shows what its capabilities promise", () => checkCapabilities(driver, successes)),
    rule("takes no outcome from words in the answer", () => {
      for (const recording of successes) {
        const stdout = recording.stdout.replaceAll(replay(driver, recording).report.text, ALARMING);
        assert.equal(replay(driver, { ...recording, stdout }).report.outcome, "ok");
      }
    }),
    rule("never takes a killed stream's earlier words for its answer", () => {
      for (const recording of successes) {
        const { text } = replay(driver, recording).report;
        const lines = recording.stdout.split("\n");
        for (const count of lines.keys()) {
          const { report } = replay(driver, { ...recording, stdout: lines.slice(0, count).join("\n"), exit: KILLED });
          if (report.outcome === "ok") assert.equal(report.text, text, `${recording.name}, cut after line ${count}`);
          else assert.ok(!report.permanent, "A kill is not a permanent failure.");
        }
      }
    }),
    rule("takes silence and exit code 0 for a failure", () =>
      assert.notEqual(replay(driver, { stdout: "" }).report.outcome, "ok"),
    ),
    rule("takes a program that cannot be run for a permanent failure", () => {
      for (const code of [126, 127])
        assert.equal(replay(driver, { stdout: "", exit: { code } }).report.permanent, true);
    }),
    rule("keeps the conversation when it is killed before it has said anything", () => {
      const conversation = { id: "talk-41" };
      const { report } = replay(driver, { stdout: "", exit: KILLED, request: { conversation } });
      assert.equal(report.conversation?.id, driver.capabilities.conversation ? conversation.id : undefined);
    }),
    rule("gives a valid report for damaged output", () => {
      for (let seed = 0; seed < DAMAGED_COPIES; seed++) {
        const recording = recordings[seed % recordings.length];
        const stdout = damager(seed)(recording?.stdout.split("\n") ?? []).join("\n");
        const { usage } = agentReportSchema.parse(replay(driver, { ...recording, stdout }).report);
        assert.ok(
          Object.values(usage).every((count = 0) => Number(count) >= 0),
          `Negative usage from:\n${stdout}`,
        );
      }
    }),
  ];
}
