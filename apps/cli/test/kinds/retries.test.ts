import { until } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { committed, KINDS } from "./runs.js";

/** Shell: counts this start under `name`, and keeps its prompt. */
const called = (name: string) => `echo ${name} >> "$STAGE/starts"; cat > "$STAGE/prompt"`;
const fail = (words: string) => `{ echo "${words}" >&2; exit 1; }`;
const DONE = 'echo new > code.txt; touch "$DOGGED_ARTIFACTS/note"; echo "GOAL: complete"';

/** A config whose first agent has the others as its fallbacks. */
function configOf(scripts: Record<string, string>) {
  const [agent, ...fallbacks] = Object.keys(scripts);
  const agents = Object.entries(scripts).map(([name, script]) => [
    name,
    { driver: "command", command: `${called(name)}; ${script}` },
  ]);
  return { ".dogged/config.yaml": JSON.stringify({ agent, fallbacks, agents: Object.fromEntries(agents) }) };
}

describe.concurrent.each(KINDS)("a failed agent call of a $kind", ({ args }) => {
  const configured = (p) =>
    args(p, { agent: "" }).filter((arg, at, all) => ![arg, all[at - 1]].includes("--agent-cmd"));

  test("is tried again after an outage, and the next attempt is told why", async ({ onTestFinished }) => {
    const flaky = `[ -e "$STAGE/failed" ] || { touch "$STAGE/failed"; ${fail("Bad gateway")}; }; ${DONE}`;
    const p = committed(onTestFinished, configOf({ flaky }));
    expect(await p.json(...configured(p))).toMatchObject({ status: "succeeded", calls: 2 });
    expect(p.staged("prompt")).toMatch(/unavailable.*Bad gateway/);
  });

  test("goes to the fallbacks in order, which costs no attempt", async ({ onTestFinished }) => {
    const p = committed(onTestFinished, configOf({ a: fail("Bad gateway"), b: fail("Unauthorized"), c: DONE }));
    expect(await p.json(...configured(p), "--max-failures", "1")).toMatchObject({ status: "succeeded" });
    expect([p.lines("starts"), p.read("code.txt")]).toEqual([["a", "b", "c"], "new\n"]);
  });

  test("stays with the last fallback until its attempts are used up", async ({ onTestFinished }) => {
    const p = committed(onTestFinished, configOf({ a: fail("Overloaded"), b: fail("Bad gateway") }));
    const { status, message } = await p.json(...configured(p), "--max-failures", "2");
    expect([p.lines("starts"), status]).toEqual([["a", "b", "b"], expect.stringMatching(/^(blocked|failed)$/)]);
    expect(message).toContain("Bad gateway");
  });

  test("is not tried again if that cannot help", async ({ onTestFinished }) => {
    const p = committed(onTestFinished, configOf({ a: fail("Unauthorized") }));
    const { message } = await p.json(...configured(p));
    expect([p.lines("starts"), message]).toEqual([["a"], expect.stringContaining("Unauthorized")]);
  });

  test("waits for whichever agent's usage limit lifts first", async ({ onTestFinished }) => {
    const limited = (hours: number) => fail(`Usage limit reached. Try again in ${hours} hours.`);
    const p = committed(onTestFinished, configOf({ a: limited(2), b: limited(9) }));
    const startedAt = Date.now();
    p.start(configured(p));
    await until(() => p.lines("starts").length === 2);
    const { wakeAt } = await until(() => p.json("status", "r").then((view) => view.status === "waiting" && view));
    expect([p.lines("starts"), Math.round((Date.parse(wakeAt) - startedAt) / 3_600_000)]).toEqual([["a", "b"], 2]);
  });
});
