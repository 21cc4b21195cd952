import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readlinkSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Executor, NO_USAGE, readCommandOutput, readTranscript } from "@dogged/core";
import { identifyProcess } from "@dogged/system";
import { scratchDirectory, until, writeFiles } from "@dogged/testkit";
import { freezeRules, openSnapshots } from "@dogged/workspace";
import { expect, type TestContext, test } from "vitest";

/** Runs the agent's command in a shell. `SPEND n` reports tokens, and `ANSWER text` gives the answer. */
export const shellDriver = {
  name: "shell",
  capabilities: { tokens: "live" },
  unavailable: async () => undefined,
  launch: async ({ agent, prompt }) => ({ program: "sh", args: ["-c", agent.command], stdin: prompt }),
  reader() {
    let [text, input] = ["", 0];
    return {
      read(line) {
        const [, word, rest] = /^(\w+) (.*)/.exec(line) ?? [];
        if (word === "ANSWER") text = rest;
        if (word !== "SPEND") return [{ type: "text", text: `${line}\n` }];
        input += Number(rest);
        return [{ type: "usage", usage: { ...NO_USAGE, input: Number(rest) } }];
      },
      finish: ({ code }) => ({ outcome: code === 0 ? "ok" : "crashed", text, usage: { ...NO_USAGE, input } }),
    };
  },
};

const HOLD = 'echo $$ > "$STAGE/pid"; while [ -d "$STAGE" ] && [ ! -e "$STAGE/go" ]; do sleep 0.05; done';

/** What every executor promises. `create` makes one for a state directory. */
export function executorConformance(create: (home: string) => Promise<Executor>) {
  async function setUp({ onTestFinished }: TestContext, files = {}) {
    const base = scratchDirectory(onTestFinished);
    const [root, artifacts, stage, store, directory] = ["root", "artifacts", "stage", "store", "call"].map((name) =>
      join(base, name),
    );
    for (const folder of [root, artifacts, stage]) mkdirSync(folder);
    writeFiles(root, files);
    const rules = await freezeRules(root);
    const origin = {
      ...{ run: randomUUID(), step: "step", attempt: 1, call: "call", root, withheld: [], setup: { timeoutMs: 1e5 } },
      workspace: openSnapshots({ root, store, rules }),
      artifacts: openSnapshots({ root: artifacts, store, rules }),
      inTurn: (_folder, work) => work(),
      warn: () => undefined,
    };
    const staged = (name) => (existsSync(join(stage, name)) ? readFileSync(join(stage, name), "utf8") : "");

    /** Each start has an executor of its own, as each owner of a run has. All of them make the same call. */
    async function start(kind, text, options = {}, overrides = {}) {
      const executor = await create(join(base, "home"));
      onTestFinished(() => executor.close());
      const [abort, depose, activity] = [new AbortController(), new AbortController(), []];
      const site = {
        ...{ directory, origin, env: { PATH: process.env.PATH }, signal: abort.signal, deposed: depose.signal },
        assertOwner: async () => depose.signal.throwIfAborted(),
        onActivity: (each) => activity.push(each),
        ...overrides,
      };
      const command = `printf . >> "$STAGE/starts"; ${text}`;
      const common = { cwd: root, timeoutMs: 1e5, ...options, env: { STAGE: stage, ...options.env } };
      const agent = { name: "shell", driver: "shell", command };
      const result =
        kind === "agent"
          ? executor.agent({ agent, prompt: "Do it.", access: "write", ...common }, shellDriver, site)
          : executor.command({ command, ...common }, site);
      void Promise.allSettled([result]);
      return { executor, result, activity, abort, depose };
    }

    return {
      ...{ root, artifacts, directory, start },
      run: async (...args) => (await start(...args)).result,
      read: (path) => readFileSync(join(root, path), "utf8"),
      starts: () => staged("starts").length,
      held: async () => Number(await until(() => staged("pid").endsWith("\n") && staged("pid"))),
      release: () => writeFileSync(join(stage, "go"), ""),
    };
  }

  const KINDS = ["agent", "command"];

  test.for(KINDS)("every kind of change that the %s makes reaches the workspace", async (kind, context) => {
    const { run, read, root } = await setUp(context, { "sub/kept": "a\r\n", "sub/gone": "b", "sub/tool": "c" });
    const edits = String.raw`printf "$WORD" >> kept; rm gone; chmod +x tool; ln -s kept link; printf '\000\377' > 'né w'`;
    await run(kind, edits, { cwd: join(root, "sub"), env: { WORD: "more" } });
    expect(read("sub/kept")).toBe("a\r\nmore");
    expect(existsSync(join(root, "sub/gone"))).toBe(false);
    expect(statSync(join(root, "sub/tool")).mode & 0o100).toBe(0o100);
    expect(readlinkSync(join(root, "sub/link"))).toBe("kept");
    expect([...readFileSync(join(root, "sub/né w"))]).toEqual([0, 255]);
  });

  test("a path in a prompt leads to the artifact folder, and one in the answer leads back", async (context) => {
    const { run, artifacts } = await setUp(context);
    writeFiles(artifacts, { "in.md": "notes" });
    const { text } = await run("agent", 'read to; cp "$to/in.md" "$to/out.md"; echo "ANSWER $to/out.md"', {
      prompt: artifacts,
    });
    expect(text).toBe(join(artifacts, "out.md"));
    expect(readFileSync(text, "utf8")).toBe("notes");
  });

  test("an agent's failure is a result, and is not tried again", async (context) => {
    const { run, starts } = await setUp(context);
    expect(await run("agent", "echo broken >&2; exit 3")).toMatchObject({ outcome: "crashed", stderr: "broken\n" });
    expect(starts()).toBe(1);
  });

  test("a command gives its exit code and both streams", async (context) => {
    const { run } = await setUp(context);
    const result = await run("command", "echo out; echo err >&2; exit 3");
    expect(result).toMatchObject({ outcome: "exited", exitCode: 3 });
    expect([result.stdout.trim(), result.stderr.trim()]).toEqual(["out", "err"]);
    expect(result.endedAt).toBeGreaterThanOrEqual(result.startedAt);
  });

  test("a prompt and an answer of 5 MB arrive whole", async (context) => {
    const { run } = await setUp(context);
    const prompt = "0123456789".repeat(500_000);
    expect((await run("agent", 'printf "ANSWER "; cat', { prompt })).text === prompt).toBe(true);
  });

  test("a command's output of 7 MB can be read afterwards", async (context) => {
    const { run, directory } = await setUp(context);
    await run("command", "seq 1000000");
    const { text } = await readCommandOutput(directory, { maxBytes: 1e7 });
    expect([text.length, text.slice(-9)]).toEqual([6_888_896, "\n1000000\n"]);
  });

  test("an answer is checked against the schema, and the transcript is kept", async (context) => {
    const { run, directory } = await setUp(context);
    const schema = { type: "object", properties: { n: { type: "number" } }, required: ["n"] };
    expect(await run("agent", `echo thinking; echo 'ANSWER {"n":1}'`, { schema })).toMatchObject({
      structured: { n: 1 },
    });
    const texts = [];
    for await (const event of readTranscript(directory, shellDriver, { follow: true })) texts.push(event.text);
    expect(texts.join("")).toMatch(/^Do it\..*thinking/s);
  });

  test("usage shows while an agent runs, and its allowance ends it", async (context) => {
    const { start, release } = await setUp(context);
    const { result, activity } = await start("agent", `echo SPEND 40; ${HOLD}; echo SPEND 70; sleep 100`, {
      allowance: { tokens: 100 },
    });
    expect((await until(() => activity.find(({ type }) => type === "usage"))).usage.input).toBe(40);
    release();
    expect(await result).toMatchObject({ endedBy: "allowance", usage: { input: 110 } });
  });

  test.for(KINDS)("the %s is ended at its time limit", async (kind, context) => {
    const { run } = await setUp(context);
    expect(await run(kind, "sleep 100", { timeoutMs: 200 })).toMatchObject({ outcome: "timeout" });
  });

  test.for(KINDS)("aborting ends the %s and keeps what it has done", async (kind, context) => {
    const { start, held, read } = await setUp(context);
    const { result, abort } = await start(kind, `echo half > work; ${HOLD}`);
    const pid = await held();
    abort.abort();
    expect(await result).toMatchObject({ outcome: "cancelled" });
    expect(identifyProcess(pid)).toBeUndefined();
    expect(read("work")).toBe("half\n");
  });

  test.for(KINDS)("the %s that is aborted first never starts", async (kind, context) => {
    const { run, starts } = await setUp(context);
    expect(await run(kind, "true", {}, { signal: AbortSignal.abort() })).toMatchObject({ outcome: "cancelled" });
    expect(await run(kind, "true")).toMatchObject({ outcome: "cancelled" });
    expect(starts()).toBe(0);
  });

  test.for(KINDS)("a finished %s is collected, and not applied again", async (kind, context) => {
    const { run, starts, read, root } = await setUp(context);
    const first = await run(kind, "echo line >> log");
    writeFiles(root, { log: "edited since\n" });
    expect(await run(kind, "echo line >> log")).toEqual(first);
    expect([starts(), read("log")]).toEqual([1, "edited since\n"]);
  });

  test.for(["closed", "deposed"])("an agent outlives a caller that is %s, and is adopted", async (how, context) => {
    const { start, held, release, starts, read } = await setUp(context);
    let preparations = 0;
    const call = [
      "agent",
      `${HOLD}; echo done >> log; echo ANSWER yes`,
      {},
      { beforeStart: async () => void preparations++ },
    ];
    const first = await start(...call);
    await held();
    if (how === "closed") await first.executor.close();
    else first.depose.abort(new Error("deposed"));
    await expect(first.result).rejects.toThrow(how);
    const second = await start(...call);
    release();
    expect(await second.result).toMatchObject({ outcome: "ok", text: "yes" });
    expect([starts(), preparations, read("log")]).toEqual([1, 1, "done\n"]);
  });

  test("a later owner can end an agent that an earlier one started", async (context) => {
    const { start, run, held } = await setUp(context);
    const first = await start("agent", HOLD);
    const pid = await held();
    await first.executor.close();
    expect(await run("agent", HOLD, {}, { signal: AbortSignal.abort() })).toMatchObject({ endedBy: "abort" });
    expect(identifyProcess(pid)).toBeUndefined();
  });

  test("a caller that no longer owns the run starts nothing", async (context) => {
    const { run, starts } = await setUp(context);
    const assertOwner = () => Promise.reject(new Error("taken over"));
    await expect(run("agent", "true", {}, { assertOwner })).rejects.toThrow("taken over");
    expect(starts()).toBe(0);
  });
}
