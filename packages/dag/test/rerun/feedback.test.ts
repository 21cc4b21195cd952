import fc from "fast-check";
import { expect, test } from "vitest";
import { feedbackFrom } from "../../src/rerun/feedback.js";
import { walkLineage } from "../../src/rerun/lineage.js";
import { withoutMachinePaths } from "../../src/rerun/scrub.js";
import { family } from "./family.js";

const review = (subject, issue, evidence = []) => ({
  type: "review",
  node: subject,
  review: {
    subject,
    evidence,
    verdict: issue ? "request-changes" : "approve",
    findings: issue ? [{ severity: "major", issue }] : [],
  },
});
const check = (output) => ({ type: "check", node: "verify", output });
const failure = (reason) => ({ type: "failure", node: "implement", reason, message: "<own>", writes: 2 });
const from = (...runs) =>
  feedbackFrom(
    runs.map((remarks, index) => ({ id: `run${index}`, remarks, taskChanged: false })),
    (text) => text,
  );

test.each([
  ["a check beside findings", [[check("<check>"), review("code", "<code>")]], ["<check>", "<code>"]],
  ["code findings before design findings", [[review("design", "<design>"), review("code", "<code>")]], ["<code>"]],
  ["design findings before a writer's failure", [[review("design", "<design>"), failure("timeout")]], ["<design>"]],
  ["a writer's failure alone", [[failure("output-limit")]], ["<own>"]],
  ["an outage", [[failure("rate-limit")]], []],
  ["findings from before an outage", [[failure("network")], [], [review("code", "<code>")]], ["<code>"]],
  ["older findings beside a new failure", [[failure("budget")], [review("code", "<code>")]], ["<own>", "<code>"]],
  ["no older check or failure", [[], [check("<check>")], [failure("timeout")]], []],
  ["only the nearest findings", [[], [review("code", "<new>")], [review("code", "<old>")]], ["<new>"]],
  ["approved code closes all", [[], [review("code")], [review("code", "<code>"), review("design", "<design>")]], []],
  ["an approved design closes design findings", [[review("design")], [review("design", "<design>")]], []],
  ["an approved design leaves code findings", [[review("design")], [review("code", "<code>")]], ["<code>"]],
  ["an older approval closes nothing later", [[review("design", "<design>")], [review("code")]], ["<design>"]],
  ["one reviewer's yes is not another's", [[review("code"), review("code", "<code>")]], ["<code>"]],
])("what carries over: %s", (_name, runs, marks) => {
  expect(from(...runs)?.match(/<\w+>/g) ?? []).toEqual(marks);
});

test("a writer's failure comes with its source, stop reason, write count and stderr", () => {
  const text = from([{ ...failure("output-limit"), stopReason: "length", stderr: "\x1b[31mcut off" }]);
  expect(text).toMatch(/node implement of run run0.*output-limit.*2 files.*Stop reason: length.*stderr:\ncut off$/s);
});

test("feedback never exceeds 12,000 characters or 8 references, and no section is crowded out", () => {
  const sizes = fc.array(fc.nat(30_000), { maxLength: 20 });
  const property = fc.property(sizes, fc.nat(30_000), fc.nat(20), (outputs, size, count) => {
    const evidence = Array.from({ length: count }, (_, n) => `ref-${n}-${"e".repeat(size)}`);
    const checks = outputs.map((length) => check(`${"😀".repeat(length)}<end>`));
    const text = from([...checks, review("code", `<finding>${"y".repeat(size)}`, evidence)]);
    expect(text.length).toBeLessThanOrEqual(12_000);
    expect(text.isWellFormed()).toBe(true);
    expect(text.match(/ref-\d+/g) ?? []).toHaveLength(Math.min(count, 8));
    expect(text.match(/<end>/g) ?? []).toHaveLength(Math.min(outputs.length, 11));
    expect(text).toContain("<finding>");
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test.each([
  ["at f (/w/app/src/a.js:3:1) in /w/app.", "at f (src/a.js:3:1) in .."],
  ["file:///w/app/a.js /w/apple/a.js", "a.js /w/apple/a.js"],
  ["/st/projects/p-1/worktrees/x/src/a.js /st/projects/p-1/runs/r/log", "src/a.js <path>/log"],
  ["/home/kim /Users/kim/.npm/x.log C:\\Users\\kim\\y.txt", "<path> <path>/x.log <path>/y.txt"],
  ["GET /api/users https://example.com/home/a src/tmp/a", "GET /api/users https://example.com/home/a src/tmp/a"],
])("machine paths are taken out of %s", (text, clean) => {
  expect(withoutMachinePaths(text, { root: "/w/app", folders: ["/st"] })).toBe(clean);
});

test("the walk ends after five ancestors, at a cycle, at an unsafe id and at a run that is gone", async () => {
  const walk = async (parents) => {
    const load = async (id) => (id === "gone" ? undefined : id);
    return (await walkLineage("a", (id) => ({ id, parent: parents[id] }), load)).join("");
  };
  expect(await walk({ a: "b", b: "c", c: "d", d: "e", e: "f", f: "g" })).toBe("abcdef");
  expect(await walk({ a: "b", b: "c", c: "b" })).toBe("abc");
  expect(await walk({ a: "b", b: "../c" })).toBe("ab");
  expect(await walk({ a: "gone", gone: "c" })).toBe("a");
});

test("reset agents get scrubbed check output, findings from an ancestor, guidance, and word of a changed task", async () => {
  const it = await family({}, { env: { MY_TOKEN: "s3cret-value-0123456789" } });
  it.scripts({ review: "echo 'Handle null.'; echo 'VERDICT: request-changes'" });
  await it.run({
    args: { task: "one" },
    nodes: {
      implement: { prompt: "{{ args.task }}", writes: ["src"] },
      verify: { needs: ["implement"], run: '[ ! -e src/broken ] || { echo "$PWD/src/broken $MY_TOKEN"; false; }' },
      review: { needs: ["verify"], prompt: "Review", review: "code" },
    },
  });
  expect(it.prompt("implement").trim()).toBe("one");
  it.scripts({ implement: "mkdir -p src; echo > src/broken" });
  await it.rerun({ from: ["implement"], prompts: { implement: "Keep {{ it }} short" } }, { id: "c" });
  expect(it.prompt("implement")).toMatch(/node review of run r\n.*Handle null\..*Keep \{\{ it \}\} short/s);
  expect(it.prompt("implement")).not.toContain("task has changed");

  await it.rerun({ all: true, args: { task: "two" } });
  const prompt = it.prompt("implement");
  expect(prompt).toMatch(
    /^two.*verify of run c\n\nThe task has changed.*\nsrc\/broken \[redacted\].*of run r.*Handle null/s,
  );
  expect(prompt).not.toMatch(/s3cret|Keep/);
});

test("only the last round of a loop is left unresolved", async () => {
  const it = await family();
  const nodes = {
    write: { prompt: "Write", writes: ["n"] },
    check: { needs: ["write"], run: 'echo "failure-$(wc -l < n | tr -d " ")"; false' },
  };
  it.scripts({ "loop/1/write": "echo >> n", "loop/2/write": "echo >> n" });
  await it.run({ nodes: { loop: { repeat: 2, nodes } } });
  await it.rerun();
  expect(it.prompt("loop/1/write").match(/failure-\d/g)).toEqual(["failure-2"]);
});
