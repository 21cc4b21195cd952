import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { replay } from "../../src/conformance/index.js";
import { claudeDriver } from "../../src/index.js";
import { failed } from "../../src/output/ending.js";
import { retryAtIn } from "../../src/output/retry-at.js";
import { WORDINGS, wordingOf } from "../../src/output/wordings.js";
import { MESSAGES } from "./wordings.js";

const NOW = Date.parse("2027-03-13T20:00:00Z");

afterEach(() => vi.unstubAllEnvs());

const CASES = Object.entries(MESSAGES).flatMap(([meaning, messages]) => messages.map((message) => [message, meaning]));

test.each(CASES)("%s is %s", (message = "", meaning) => {
  const { outcome, permanent } = failed(message, NOW);
  expect(permanent ? `${outcome} stop` : outcome).toBe(meaning);
});

test("every wording of the table has a message that it decides", () => {
  const untested = WORDINGS.flatMap((row) =>
    row.words.filter((word) => !CASES.some(([message = ""]) => wordingOf(message) === row && word.test(message))),
  );
  expect(untested).toEqual([]);
});

test.each([
  [
    "Server is temporarily limiting requests (not your usage limit)",
    "rate_limit",
    undefined,
    { outcome: "rate-limit" },
  ],
  ["Usage credits required for 1M context", "rate_limit", undefined, { outcome: "auth", permanent: true }],
  ["You've hit your limit", "rate_limit", undefined, { outcome: "usage-limit" }],
  ["Request rejected", "rate_limit", NOW / 1000 + 7200, { outcome: "usage-limit", retryAt: NOW + 7_200_000 }],
  [
    "Failed to refresh OAuth token: another Claude Code process is refreshing it",
    "authentication_failed",
    undefined,
    { outcome: "unavailable", retryAt: NOW + 60_000 },
  ],
])(
  "after a refusal, Claude Code's %s is told by its words and its time of reset",
  (result, error, resetsAt, expected) => {
    const events = [
      { type: "rate_limit_event", rate_limit_info: { status: "rejected", resetsAt } },
      { type: "assistant", error, message: { content: [] } },
      { type: "result", is_error: true, result },
    ];
    const stdout = events.map((event) => JSON.stringify(event)).join("\n");
    expect(replay(claudeDriver, { stdout, exit: { code: 1, endedAt: NOW } }).report).toMatchObject(expected);
  },
);

test.each([
  ["Please try again in 1.5s.", "2027-03-13T20:00:01.500Z"],
  ["try again in 250ms", "2027-03-13T20:00:00.250Z"],
  ["Try again in ~12 min.", "2027-03-13T20:12:00Z"],
  ["Try again in 2 days 3 hours 5 minutes.", "2027-03-15T23:05:00Z"],
  ["Your quota will reset after 1h2m3s.", "2027-03-13T21:02:03Z"],
  ['{"retryDelay": "34s"}', "2027-03-13T20:00:34Z"],
  ['{"resets_in_seconds":90}', "2027-03-13T20:01:30Z"],
  ["Retry-After: 120", "2027-03-13T20:02:00Z"],
  ['{"resets_at":1804975200}', "2027-03-13T22:00:00Z"],
  ["usage limit reached|1804975200", "2027-03-13T22:00:00Z"],
  ["The limit resets at 2027-03-14T01:00:00+02:00", "2027-03-13T23:00:00Z"],
  ["retry after 2027-03-14T01:00:00Z", "2027-03-14T01:00:00Z"],
  ["resets 10:10pm (UTC)", "2027-03-13T22:11:00Z"],
  ["resets 12am (UTC)", "2027-03-14T00:00:00Z"],
  ["resets 9am (Asia/Kolkata)", "2027-03-14T03:30:00Z"],
  // The clocks go forward that night.
  ["resets 9am (America/New_York)", "2027-03-14T13:00:00Z"],
  ["resets Mar 20, 3pm (Europe/Paris)", "2027-03-20T14:00:00Z"],
  ["resets 7:59pm (UTC)", "2027-03-13T20:00:00Z"],
])("%s lifts at %s", (message, time) => {
  expect(retryAtIn(message, NOW)).toBe(Date.parse(time));
});

test.each([
  ["You've hit your usage limit. Try again at Mar 15th, 2027 3:04 PM.", "2027-03-15T06:05:00Z"],
  ["You've hit your usage limit. Try again at 10:17 PM.", "2027-03-14T13:18:00Z"],
  ["Your limit will reset at 2027-03-14 20:17:00", "2027-03-13T21:00:00Z"],
  ["Your limit will reset at 2027-03-14 05:17:00", "2027-03-13T20:17:00Z"],
  ["resets 3pm", "2027-03-13T21:00:00Z"],
])("with no zone, %s is local, and is tried within the hour unless Codex wrote it", (message, time) => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  expect(retryAtIn(message, NOW)).toBe(Date.parse(time));
});

test.each(["Try again later.", "resets 9am (Nowhere/Land)", "try again in 9999 days", "resets at 2027-13-45T99:99"])(
  "%s gives no time",
  (message) => expect(retryAtIn(message, NOW)).toBeUndefined(),
);

test("a limit never lifts in the past", () => {
  const words = [
    "resets ",
    "try again ",
    "in ",
    "at ",
    "Feb 31, ",
    "99",
    "0",
    ":61",
    "pm",
    " (UTC)",
    "h",
    "_at:",
    "1000000000",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words)), (parts) => (retryAtIn(parts.join(""), NOW) ?? NOW) >= NOW),
    { seed: 5, numRuns: 2000 },
  );
});
