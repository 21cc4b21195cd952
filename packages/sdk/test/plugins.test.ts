import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type OnFinished, scratchDirectory, writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { builtInTools, chatTools, commandSpecs, openDogged, operations } from "../src/index.js";
import { askPlugin, GREET, installZod, pluginText } from "./plugin-project.js";

function project(onFinished: OnFinished, files: Record<string, string>) {
  const base = scratchDirectory(onFinished);
  const cwd = join(base, "project");
  writeFiles(cwd, files);
  installZod(cwd);
  const env = { PATH: process.env.PATH, HOME: base, DOGGED_HOME: join(base, "state") };
  return {
    base,
    cwd,
    env,
    open: (more = {}) => openDogged({ cwd, env: { ...env, ...more }, onWarning: () => undefined }),
  };
}

const greeting = (config: string) => ({
  ".dogged/greet.mjs": GREET,
  ".dogged/config.yaml": `plugins: ./greet.mjs\n${config}`,
});

describe.concurrent("a plugin's settings", () => {
  test("have their defaults, and the project's override the user's one by one", async ({ onTestFinished }) => {
    const { base, cwd, open } = project(onTestFinished, greeting(""));
    expect(await (await open()).greet({ firstName: "Ada" })).toEqual({ text: "hello Ada" });
    writeFiles(base, { ".config/dogged/config.yaml": "greet: { word: hi, loud: true }\n" });
    writeFiles(cwd, greeting("greet: { word: ahoy }\n"));
    expect((await open()).config.greet).toEqual({ word: "ahoy", loud: true });
  });

  test.for([
    ["greet:\n  word: 7\n", /config\.yaml:3:9: greet\.word: .*expected string/],
    ["greet:\n  wrod: hi\n", /config\.yaml:3:9: "wrod" is not a setting here\. Did you mean "word"\?/],
    ["greet:\n  db: { hots: a }\n", /config\.yaml:3:15: "hots" is not a setting here/],
    ["gret: {}\n", /config\.yaml:2:7: "gret" is not a setting here\. Did you mean "greet"\?/],
  ] as const)("are refused with their line: %j", async ([config, message], { onTestFinished }) => {
    const dogged = await project(onTestFinished, greeting(config)).open();
    await expect(dogged.greet({ firstName: "Ada" })).rejects.toMatchObject({
      code: "invalid-config",
      message: expect.stringMatching(message),
    });
  });
});

describe.concurrent("a plugin's run", () => {
  const LOADS = "plugins:\n  - ./ask.mjs\n";
  test.for([
    ["a misspelt key", `${LOADS}checsk: [x]\n`],
    ["a wrong value", `limits: { maxTurns: many }\n${LOADS}`],
    ["a bracket left open", `checks: [npm test\n${LOADS}`],
    ["a quote left open", `agent: "pi\nplugins: [./ask.mjs]\n`],
    ["a plugin that is missing", "plugins: [./gone.mjs, ./ask.mjs]\n"],
    ["a plugin that is not valid", "plugins: [./bad.mjs, ./ask.mjs]\n"],
    ["a plugin that cannot be set up", "plugins: [./throws.mjs, ./ask.mjs]\n"],
  ])("can be cancelled, and no new one started, after %s", async ([, config], { onTestFinished }) => {
    const { cwd, open } = project(onTestFinished, {
      ".dogged/config.yaml": LOADS,
      ".dogged/ask.mjs": askPlugin(),
      ".dogged/bad.mjs": "export default { name: 'bad', oprations: [] };",
      ".dogged/throws.mjs": "export default { name: 'throws', configure() { throw new Error('no'); } };",
    });
    await (await open()).ask({ id: "a" });
    writeFiles(cwd, { ".dogged/config.yaml": config });
    const dogged = await open();
    expect((await dogged.cancel({ id: "a" })).status).toBe("cancelled");
    await expect(dogged.ask({})).rejects.toMatchObject({ code: expect.stringMatching(/^invalid-(config|plugin)$/) });
  });

  test("refuses an amendment that its kind does not take", async ({ onTestFinished }) => {
    const dogged = await project(onTestFinished, {
      ".dogged/config.yaml": LOADS,
      ".dogged/ask.mjs": askPlugin(),
    }).open();
    await dogged.ask({ id: "a" });
    await expect(dogged.resume({ id: "a", checks: ["true"] })).rejects.toMatchObject({ code: "invalid-input" });
  });
});

describe.concurrent("a plugin", () => {
  test("loads from a package that exports only for import", async ({ onTestFinished }) => {
    const manifest = { name: "esm-only", type: "module", exports: { ".": { import: "./main.js" } } };
    const { open } = project(onTestFinished, {
      ".dogged/config.yaml": "plugins: [esm-only]\n",
      "node_modules/esm-only/package.json": JSON.stringify(manifest),
      "node_modules/esm-only/main.js": GREET,
    });
    expect((await (await open()).greet({ firstName: "Ada" })).text).toBe("hello Ada");
  });

  const operation = (more: string) =>
    `{ name: "p", operations: [{ name: "own", description: "d", input: z.object({}), run() {}, ${more} }] }`;
  test.for([
    [operation('name: "status"'), "that name is taken"],
    [operation('name: "cancel-node"'), "that name is taken"],
    [operation('name: "ui"'), "that name is taken"],
    [operation('name: "goalAdd", command: { parent: { name: "goal", description: "d" } }'), "that name is taken"],
    [operation('command: { parent: { name: "notes", description: "d" } }'), "must begin with that of its parent"],
    [operation("input: z.object({ json: z.boolean() })"), "two flags --json"],
    [operation("input: z.string()"), "expected an object schema"],
    [operation('runField: "id"'), 'no field "id"'],
    [operation('caller: ["person"]'), '"caller"'],
    [operation("fields: { cmd: { shell: true } }"), 'no field "cmd"'],
    [operation('command: { mostUsed: ["cmd"] }'), 'no field "cmd"'],
    [operation('input: z.object({ a: z.object({ b: z.string() }) }), fields: { "a.c": {} }'), 'no field "a.c"'],
    [operation('preview: { flag: "dry", description: "d", operation: "gone" }'), "its preview must be"],
    [operation('preview: { flag: "dry", description: "d", operation: "cancel" }'), "its preview must be"],
    [operation('preview: { flag: "--dry", description: "d", operation: "status" }'), "a name such as"],
    [operation('input: z.object({ a: z.string() }), fields: { a: { flag: "a" } }'), "fields.a.flag"],
    [operation("input: z.object({ a: z.boolean().default(true), noA: z.boolean() })"), "two flags --no-a"],
    [operation("start() {}"), "expected one of run"],
    [
      operation('input: z.object({ a: z.string(), b: z.string() }), fields: { b: { flag: "--a <x>" } }'),
      "two flags --a",
    ],
    ['{ name: "limits", config: z.object({}) }', "that key of the config is taken"],
  ])("is refused for %s", async ([body, message], { onTestFinished }) => {
    const files = { ".dogged/config.yaml": "plugins: ./p.mjs\n", ".dogged/p.mjs": pluginText(body) };
    const { configError } = await project(onTestFinished, files).open();
    expect(configError).toMatchObject({ code: "invalid-plugin", message: expect.stringContaining(message) });
  });

  test("has its results masked, its input checked as a whole, and its tool named after it", async ({
    onTestFinished,
  }) => {
    const input =
      'z.object({ low: z.number(), high: z.number() }).refine((it) => it.low < it.high, "low must be lower")';
    const body = operation(`name: "pickOne", input: ${input}, run: (_input, { runtime }) => runtime.host.env.MY_TOKEN`);
    const files = { ".dogged/config.yaml": "plugins: ./p.mjs\n", ".dogged/p.mjs": pluginText(body) };
    const dogged = await project(onTestFinished, files).open({ MY_TOKEN: "hunter2hunter2" });
    const tool = chatTools(dogged).find(({ name }) => name === "dogged_pick_one");
    expect(await tool.call({ low: 1, high: 2 }, { dogged })).toEqual({
      text: "[redacted]",
      data: { value: "[redacted]" },
    });
    await expect(dogged.pickOne({ low: 2, high: 1 })).rejects.toThrow("low must be lower");
    await expect(dogged.pickOne({ low: 1, high: 2, mid: 0 })).rejects.toThrow("mid");
  });
});

describe.concurrent("what is not for a chat", () => {
  const open = (onFinished: OnFinished, operations: string, env = {}) => {
    const text = askPlugin().replace(/operations: \[.*\],/, `operations: [${operations}],`);
    const files = {
      ".dogged/config.yaml": "plugins: ./p.mjs\n",
      ".dogged/p.mjs": text,
      "w.json": '{"nodes":{"a":{"run":"false"}}}',
    };
    return project(onFinished, files).open(env);
  };

  test("cannot be amended by one either, and no default of it reaches another run", async ({ onTestFinished }) => {
    const input =
      "z.object({ target: z.string().default('a').optional(), n: z.number().default(1).transform(String) })";
    const start = "start: () => ({ kind: 'ask', request: {} })";
    const deploy = `{ name: "deploy", description: "d", input: ${input}, callers: ["person"], amendable: ["target", "n"], ${start} }`;
    const dogged = await open(onTestFinished, deploy);
    const resume = chatTools(dogged).find(({ name }) => name === "dogged_resume");
    expect(["target" in resume.input.shape, "checks" in resume.input.shape]).toEqual([false, true]);
    await dogged.run({ file: "w.json", id: "w" });
    expect((await dogged.resume({ id: "w" })).status).toBe("failed");
  });

  test("stays masked for one, and a nested command is declared to its host", async ({ onTestFinished }) => {
    const input = "z.object({ db: z.object({ cmd: z.string() }).optional() })";
    const peek = `{ name: "peek", description: "d", input: ${input}, fields: { "db.cmd": { shell: true } }, isExact: () => true,
      run: (_input, { runtime }) => ({ key: runtime.host.env.MY_TOKEN }) }`;
    const dogged = await open(onTestFinished, peek, { MY_TOKEN: "hunter2hunter2" });
    const tool = chatTools(dogged).find(({ name }) => name === "dogged_peek");
    expect([await dogged.peek(), (await tool.call({}, { dogged })).data]).toEqual([
      { key: "hunter2hunter2" },
      { key: "[redacted]" },
    ]);
    expect(tool.shellFields).toEqual(["db.cmd"]);
  });

  test("or for anyone, as a plugin's own crash, names the plugin", async ({ onTestFinished }) => {
    const dogged = await open(onTestFinished, '{ name: "oops", description: "d", input: z.object({}), start() {} }');
    await expect(dogged.oops()).rejects.toThrow('The plugin "ask" failed in oops');
  });
});

describe.concurrent("a launch wrapper", () => {
  const FLOW = JSON.stringify({
    nodes: { ask: { approval: "Go?" }, work: { needs: "ask", run: 'echo "in $BOX" > out' } },
  });
  const BOX = pluginText(`{ name: "box", config: z.object({ on: z.boolean().default(false) }),
    configure: async ({ on }) => ({ launchWrappers: on ? [{ name: "box", wrap: (it) => ({ ...it, env: { ...it.env, BOX: "box" } }) }] : [] }) }`);
  const CONFIG = "plugins: ./box.mjs\nbox: { on: true }\n";

  test.for(["plugins: ./box.mjs\nbox: { on: true, nett: 1 }\n", `${CONFIG}checks: [a\n`, "plugins: ./gone.mjs\n", ""])(
    "is never dropped from a run that began with it, when the config becomes %j",
    async (config, { onTestFinished }) => {
      const { cwd, open } = project(onTestFinished, {
        ".dogged/config.yaml": CONFIG,
        ".dogged/box.mjs": BOX,
        "w.json": FLOW,
      });
      const dogged = await open();
      await dogged.run({ file: "w.json", id: "w" });
      await dogged.runtime.command("w", { type: "approve" });
      writeFiles(cwd, { ".dogged/config.yaml": config });
      await expect((await open()).resume({ id: "w" })).rejects.toMatchObject({ code: "launch-not-wrapped" });
      writeFiles(cwd, { ".dogged/config.yaml": CONFIG });
      await (await open()).resume({ id: "w" });
      expect(readFileSync(join(cwd, "out"), "utf8")).toBe("in box\n");
    },
  );

  test("of the caller's alone is not left behind by a background runner", async ({ onTestFinished }) => {
    const { cwd, env } = project(onTestFinished, { "w.json": FLOW });
    const dogged = await openDogged({
      cwd,
      env,
      plugins: [{ name: "own", launchWrappers: [{ name: "box", wrap: (it) => it }] }],
    });
    await expect(dogged.run({ file: "w.json", detach: true })).rejects.toThrow("no plugin that brings box");
    expect(await dogged.list()).toEqual([]);
  });
});

test("each tool takes every option of its command", () => {
  const missing = commandSpecs(Object.values(operations)).flatMap(({ operation, args, flags }) => {
    const tool = builtInTools.find(({ name }) => name === `dogged_${operation}`);
    const { fields = {} } = operations[operation].definition;
    const names = [...args, ...flags].map(
      ({ path: [name] }) => fields[name]?.toolName ?? name.replace("requestId", "requestKey"),
    );
    return names.filter((name) => tool && !(name in tool.input.shape)).map((name) => `${operation} ${name}`);
  });
  // A tool always leaves a run to the background, and returns rather than follows.
  const starting = ["backlog", "goal", "rerun", "resume", "revise", "run", "ship"];
  const inBackground = ["logs follow", ...starting.map((name) => `${name} detach`)];
  // It is given its text, and never shown a hidden check.
  const withheld = ["goal objective:file", "revise text:file", "logs hidden"];
  // The digest's tool only reads, so it has no `send`. The logs' tool has an input of its own.
  expect(missing.sort()).toEqual([...inBackground, ...withheld, "digest false", "logs children"].sort());
});
