import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { calendarOf } from "../src/cron.js";
import { lacking } from "../src/environment.js";
import { limitsWithin } from "../src/fire.js";
import { afterClock, afterRefusal, afterSighting, budgetLeft, planned } from "../src/firing.js";
import { variablesRead } from "../src/needs.js";
import type { Schedule } from "../src/schedule.js";

const at = (time: string) => Date.parse(`2030-01-${time}:00Z`);

function hourly(more = {}): Schedule {
  const blank = { id: "s", cron: "0 * * * *", timezone: "Asia/Tokyo", failures: 0, firings: [], notices: [] };
  return planned({ ...blank, ...more }, at("01T09:30"));
}

/** Fires at `time`, and sees the run stand so. */
function fired(schedule: Schedule, time: string, status: string, spent = {}) {
  const due = afterClock(schedule, at(time));
  expect(due.firings[0].status).toBe("starting");
  return afterSighting(due, { id: due.firings[0].run, status, spent });
}

test("only failures in a row pause a schedule, and a run that a person ends counts for nothing", () => {
  const endings = ["failed", "failed", "succeeded", "failed", "cancelled", "failed"];
  const before = endings.reduce((schedule, status, hour) => fired(schedule, `01T1${hour}:00`, status), hourly());
  expect([before.paused, before.notices]).toEqual([undefined, []]);
  const after = fired(before, "01T16:00", "failed");
  expect(after).toMatchObject({ nextAt: undefined, notices: [{ reason: "schedule-paused" }] });
  expect(afterSighting(after, { id: after.firings[0].run, status: "failed", spent: {} })).toEqual(after);
});

test("a failed run that a person brings to success starts the count anew, and only once", () => {
  const failed = fired(fired(hourly(), "01T10:00", "failed"), "01T11:00", "failed");
  const success = { id: failed.firings[0].run, status: "succeeded", spent: {} };
  const mended = afterSighting(failed, success);
  expect(fired(mended, "01T12:00", "failed")).toMatchObject({ failures: 1, notices: [] });
  const refused = afterRefusal(afterClock(mended, at("01T12:00")), { code: "c", message: "No.", hint: "" });
  expect(afterSighting(refused, success).failures).toBe(1);
});

test.each(["running", "waiting", "interrupted", "paused", "blocked", "awaiting-approval", "budget-limited"])(
  "firings are skipped, in one entry, while the last run is %s",
  (status) => {
    const later = ["01T11:00", "01T12:00"].map(at).reduce(afterClock, fired(hourly(), "01T10:00", status));
    expect(later.firings).toMatchObject([{ status: "skipped", times: 2 }, { status }]);
  },
);

test("a failed run that a person has resumed holds up the next firing, and one that is removed does not", () => {
  const failed = fired(hourly(), "01T10:00", "failed");
  const resumed = afterSighting(failed, { id: failed.firings[0].run, status: "running", spent: {} });
  expect(afterClock(resumed, at("01T11:00")).firings[0].status).toBe("skipped");
  expect(afterClock(afterSighting(resumed, undefined), at("01T11:00")).firings[0].status).toBe("starting");
});

test("the daily budget is shared by a day's runs, and is whole again at the zone's midnight", () => {
  const first = fired(hourly({ daily: { cost: 5 } }), "01T10:00", "succeeded", { cost: 3 });
  expect(budgetLeft(first, at("01T11:00"))).toEqual({ cost: 2 });
  const spent = fired(first, "01T11:00", "budget-limited", { cost: 2.5 });
  expect(afterClock(spent, at("01T14:00")).firings[0].message).toBe("The daily budget of cost is used up.");
  expect(budgetLeft(fired(spent, "01T15:00", "running"), at("01T15:00"))).toEqual({ cost: 5 });
});

test("a budget lowers a run's limits, and never raises the command's or the config's", () => {
  const limits = limitsWithin(
    { cost: 2, calls: 9, time: 1500 },
    { maxCost: 1, maxTime: "2h", maxTurns: 4 },
    { maxCalls: 3 },
  );
  expect(limits).toEqual({ maxCost: 1, maxCalls: 3, maxTime: "1500ms", maxTurns: 4 });
});

test.each([
  ["* * *", "UTC", "five, six, or seven"],
  ["61 * * * *", "UTC", "minute: 61"],
  ["0 0 31 2 *", "UTC", "never comes"],
  ["2031-01-01T00:00:00", "UTC", "colon"],
  ["0 2 * * *", "Mars/Olympus", "no time zone"],
])("%s in %s is refused with the cause", (cron, zone, cause) => {
  expect(() => calendarOf(cron, zone, at("01T00:00"))).toThrow(cause);
});

function projectWith(files: Record<string, string>) {
  const root = scratchDirectory(onTestFinished);
  writeFiles(root, files);
  return root;
}

test("a run needs the variables that its commands read, apart from those of a terminal", async () => {
  const input = {
    run: `curl -H "$API_TOKEN" $\{BASE}/x > $PWD/$UNSET`,
    code: "process.env.REGION",
    text: "OTHER $BASEMENT",
  };
  const names = ["API_TOKEN", "BASE", "OTHER", "PWD", "REGION"];
  expect(await variablesRead(input, lacking(names, { REGION: "eu" }), projectWith({}), process.env)).toEqual([
    "API_TOKEN",
    "BASE",
  ]);
  expect(lacking(names, { API_TOKEN: "", BASE: "", OTHER: "" })).toEqual(["REGION"]);
});

test("a run needs the variables that the scripts of its checks read, and not those of other scripts", async () => {
  const root = projectWith({
    "package.json": JSON.stringify({ scripts: { test: "sh check.sh" } }),
    "check.sh": '[ -z "$STRICT" ] || python3 strict.py',
    "strict.py": `os.environ["LEVEL"], os.environ.get('SEED'), os.getenv("REGION")`,
    "other.sh": "echo $OTHER",
  });
  const names = ["STRICT", "LEVEL", "SEED", "REGION"];
  for (const input of [{ checks: ["npm test"] }, { nodes: [{ kind: "run", spec: "sh check.sh" }] }])
    expect(await variablesRead({ ...input, objective: "sh other.sh" }, [...names, "OTHER"], root, process.env)).toEqual(
      names,
    );
});

test("a run needs the variables that any test or source file reads, and not those of docs or dependencies", async () => {
  const root = projectWith({
    ".gitignore": "dist\n",
    "test/db.test.js": "const {\r\n  DATABASE_URL,\r\n} = process.env;",
    "tests/conftest.py": 'slow = "SLOW" in os.environ',
    "pkg/a_test.go": 'const key = "INTEGRATION"\nvar _, on = os.LookupEnv(key)',
    "src/lib.rs": 'std::env::var("FUZZ")',
    "src/plain.js": "const CONSTANT = 1;",
    "src/longer.js": "process.env.PREFIX_AND_MORE",
    "README.md": "process.env.DOCUMENTED",
    "dist/out.js": "process.env.BUILT",
    "node_modules/a/index.js": "process.env.INSTALLED",
  });
  const read = ["DATABASE_URL", "SLOW", "INTEGRATION", "FUZZ"];
  const names = [...read, "CONSTANT", "PREFIX", "DOCUMENTED", "BUILT", "INSTALLED", "BASH_FUNC_a%%"];
  expect(await variablesRead({ checks: ["npm test"] }, names, root, process.env)).toEqual(read);
});

test("a run needs what is read by make, by a script in its checks' folder, by shell tests and through a helper", async () => {
  const root = projectWith({
    "api/Makefile": "ifdef SLOW\nMORE = $(FLAGS)\nendif\ntest:\n\tsh all.sh\n",
    "api/all.sh": "echo $STRICT",
    "tests/db.sh": '[ -n "$DB" ] || exit 0',
    "tests/cache.bats": `[ -n "$\{CACHE:-}" ] || skip`,
    "pkg/a_test.go": 'skipWithout(t, "QUEUE")',
    "deploy.sh": "echo $OTHER",
  });
  const read = ["SLOW", "FLAGS", "STRICT", "DB", "CACHE", "QUEUE"];
  const input = { checks: ["make test"], checkDirectory: `${root}/api` };
  expect(await variablesRead(input, [...read, "OTHER"], root, process.env)).toEqual(read);
});
