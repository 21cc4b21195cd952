import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { failed } from "../../src/output/ending.js";
import { retryAtIn } from "../../src/output/retry-at.js";

const NOW = Date.parse("2027-03-13T20:00:00Z");

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["429: slow down", "rate-limit"],
  ["Rate limit reached for tokens per min (TPM): Limit 30000", "rate-limit"],
  ["Quota exceeded for metric 'Requests per minute'", "rate-limit"],
  ["Server is temporarily limiting requests (not your usage limit) (rate_limit)", "rate-limit"],
  ["429: You exceeded your current quota (insufficient_quota)", "usage-limit"],
  ["400 Your credit balance is too low", "usage-limit"],
  ["You've hit your weekly limit", "usage-limit"],
  ["unexpected status 402 Payment Required", "usage-limit"],
  ["unexpected status 403 Forbidden", "auth"],
  ["API key not valid. Please pass a valid API key.", "auth"],
  ["Missing environment variable: `OPENAI_API_KEY`.", "auth"],
  ["API Error: 529 Overloaded", "unavailable"],
  ["connect ECONNREFUSED 127.0.0.1:401", "network"],
  ["getaddrinfo ENOTFOUND api.example.com", "network"],
  ["400: prompt is too long: 429000 tokens > 200000 maximum", "context-overflow"],
  ["TypeError at line 429 of 500", "crashed"],
])("%s is %s", (message, outcome) => {
  expect(failed(message, NOW)).toMatchObject({ outcome });
  expect(failed(message, NOW).permanent).toBeUndefined();
});

test.each(["404: no such route", "The model `nope` does not exist", "Unknown option: --bogus"])(
  "%s is permanent",
  (message) => {
    expect(failed(message, NOW)).toMatchObject({ outcome: "crashed", permanent: true });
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
  ["resets 10:10pm (UTC)", "2027-03-13T22:10:00Z"],
  ["resets 12am (UTC)", "2027-03-14T00:00:00Z"],
  ["resets 9am (Asia/Kolkata)", "2027-03-14T03:30:00Z"],
  // The clocks go forward that night.
  ["resets 9am (America/New_York)", "2027-03-14T13:00:00Z"],
  ["resets Mar 20, 3pm (Europe/Paris)", "2027-03-20T14:00:00Z"],
  ["resets 7:59pm (UTC)", "2027-03-13T20:00:00Z"],
])("%s lifts at %s", (message, time) => {
  expect(retryAtIn(message, NOW)).toBe(Date.parse(time));
});

test("a time without a zone is local", () => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  expect(retryAtIn("or try again at Mar 15th, 2027 3:04 PM.", NOW)).toBe(Date.parse("2027-03-15T06:04:00Z"));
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
