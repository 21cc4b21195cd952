import { writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { project, statuses } from "./project.js";

const failed = (message) => ({ status: "failed", reason: "no", message });

test("a headline names beside a failure only the nodes that failed in that way", async () => {
  const work = { same: () => failed("No.") };
  const nodes = { a: { call: "same" }, b: { call: "fail" }, c: { call: "same" } };
  expect((await (await project({}, { work })).run({ nodes })).message).toBe("3 failed. a, c: No.");
});

describe("each", () => {
  test.each([
    ["lines", "a\n\nb\n"],
    ["a JSON array", '["a", "b"]'],
    ["a code block", '```json\n["a", "b"]\n```'],
    ["a code block among words", 'Here you are:\r\n```json\r\n["a", "b"]\r\n```\r\nAnything else?'],
    ["lines in a code block", "The files:\n```text\na\nb\n```"],
  ])("fans out over %s that an earlier node gave", async (_, list) => {
    const nodes = {
      plan: { call: list },
      fan: { needs: "plan", each: "{{ nodes.plan.output }}", as: "file", do: { call: "{{ index }}:{{ file }}" } },
      sum: { needs: "fan", call: "{{ join(nodes.fan.output, ' ') }}" },
    };
    expect((await (await project()).run({ nodes })).nodes.sum.output).toBe("0:a 1:b");
  });

  test("fills in templates at any depth of a list that is written out", async () => {
    const fan = { each: [{ names: ["{{ args.who }}"] }], do: { call: "{{ item.names[0] }}" } };
    expect((await (await project()).run({ args: { who: "me" }, nodes: { fan } })).nodes.fan.output).toEqual(["me"]);
  });

  test("nests, and sees the items and nodes around it", async () => {
    const inner = {
      needs: "x",
      each: "row.cells",
      do: { call: "{{ nodes.top.output }}{{ nodes.x.output }}{{ item }}" },
    };
    const rows = {
      needs: "top",
      each: [{ cells: [1, 2] }, { cells: [] }],
      as: "row",
      nodes: { x: { call: "{{ index }}" }, inner },
    };
    const view = await (await project()).run({ nodes: { top: { call: "t" }, rows } });
    expect(view.nodes.rows.output).toEqual([
      { x: "0", inner: ["t01", "t02"] },
      { x: "1", inner: [] },
    ]);
    expect(view.nodes["rows/0/inner/1"].status).toBe("succeeded");
  });

  test("finishes its other items when one fails, and a retry or a resume runs only that one", async () => {
    const flaky = (node) => (node.id === "fan/1" && node.try < 3 ? failed("not yet") : undefined);
    const { run, resume, calls } = await project({}, { work: { flaky } });
    const view = await run({ nodes: { fan: { each: [1, 2, 3], concurrency: 1, retry: 1, do: { call: "flaky" } } } });
    expect(view.nodes.fan.message).toBe("1 of 3 items failed. fan/1: not yet");
    expect((await resume()).status).toBe("succeeded");
    expect(calls).toEqual(["fan/0", "fan/1", "fan/2", "fan/1", "fan/1"]);
  });

  test("refuses more items than its max before it starts any", async () => {
    const { run, calls } = await project();
    const view = await run({
      nodes: { a: { call: "1\n2\n3" }, fan: { needs: "a", each: "nodes.a.output", max: 2, do: { call: "x" } } },
    });
    expect(view.nodes.fan.reason).toBe("too-many-items");
    expect(calls).toEqual(["a"]);
  });
});

describe("repeat", () => {
  const loop = (repeat) => ({
    nodes: {
      build: {
        repeat,
        nodes: {
          implement: { prompt: "Round {{ round }}", role: "implementer" },
          verify: { needs: "implement", run: 'echo "have $(cat n)"; test "$(cat n)" -ge 2' },
          review: { needs: "verify", prompt: "Review", role: "reviewer", review: "code" },
        },
      },
    },
  });

  test("goes round with the failures as feedback until the review approves", async () => {
    const { run, readOut } = await project({ n: "0" });
    const finding = JSON.stringify({
      verdict: "request-changes",
      findings: [{ severity: "major", file: "n", line: 1, issue: "Too low." }],
    });
    const agentCmd = `case $DOGGED_STEP in
      */implement) cat >> "$OUT/prompts"; echo $(($(cat n) + 1)) > n; echo done;;
      */2/review) echo '${finding}';;
      *) printf 'Good.\\nVERDICT: approve\\n';;
    esac`;
    const view = await run(loop(5), { agentCmd });
    expect(view).toMatchObject({ status: "succeeded", calls: 5 });
    expect(view.nodes.build).toMatchObject({ changed: ["n"], cost: 2.5, output: { review: { verdict: "approve" } } });
    expect(readOut("prompts")).toMatch(/Round 2\n.*verify failed.*have 1.*Round 3\n.*\[major\] n:1 Too low/s);
  });

  test("stops when a round leaves the files as they were", async () => {
    const view = await (await project({ n: "0" })).run(loop(5), { agentCmd: "echo $$" });
    expect(view).toMatchObject({ calls: 2, nodes: { build: { status: "failed", reason: "no-progress" } } });
  });

  test("stops at its maximum, and a resume goes on from there", async () => {
    const { run, resume, calls } = await project();
    const count = { repeat: 2, until: "nodes.do.output == 'xxx'", do: { call: "{{ previous.do.output }}x" } };
    expect((await run({ nodes: { count } })).nodes.count.reason).toBe("max-rounds");
    expect((await resume()).nodes.count).toMatchObject({ status: "succeeded", output: "xxx" });
    expect(calls).toEqual(["count/1", "count/2", "count/3"]);
  });

  test("a resume retries the last round's failure, and none of the rounds before", async () => {
    const check = (node) => (node.try === 1 ? failed("no") : undefined);
    const { run, resume, calls } = await project({}, { work: { check } });
    await run({ nodes: { l: { repeat: 2, nodes: { a: { call: "{{ round }}" }, b: { needs: "a", call: "check" } } } } });
    expect((await resume()).status).toBe("succeeded");
    expect(calls).toEqual(["l/1/a", "l/1/b", "l/2/a", "l/2/b", "l/2/b"]);
  });
});

describe("workflow", () => {
  test("runs another file as it was at the start, with its own arguments, output and approval", async () => {
    const { run, resume, runtime, base } = await project();
    const nodes = {
      ok: { approval: "For {{ args.who }}?" },
      a: { needs: "ok", call: "{{ args.hello }} {{ args.who }}" },
    };
    writeFiles(base, {
      "inner.json": JSON.stringify({ args: { who: null, hello: "hi" }, output: "{{ nodes.a.output }}!", nodes }),
    });
    const waiting = await run({
      nodes: { a: { call: "you" }, sub: { needs: "a", workflow: "inner.json", args: { who: "{{ nodes.a.output }}" } } },
    });
    expect(statuses(waiting)).toEqual({
      a: "succeeded",
      sub: "awaiting-approval",
      "sub/ok": "awaiting-approval",
      "sub/a": "pending",
    });
    writeFiles(base, { "inner.json": "broken" });
    await runtime.command("r", { type: "approve", node: "sub/ok" });
    expect((await resume()).nodes.sub.output).toBe("hi you!");
  });
});
