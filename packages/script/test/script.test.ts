import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { runReadmeExample, until, writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { createWorld } from "./world.js";

describe("loading", () => {
  const source = `import { z } from "zod";\nimport type { Context } from "@dogged/script";\nexport default (ctx: Context): string => z.string().parse("é" + ctx.runId);\n`;

  test.each([
    ["flow.ts", `\ufeff${source.replaceAll("\n", "\r\n")}`],
    ["utf16.ts", Buffer.from(`\ufeff${source}`, "utf16le")],
    [
      "a b.mjs",
      `#!/usr/bin/env dogged\nimport * as z from "zod"; import "@dogged/script"; const e = await Promise.resolve(z.string().parse("é")); const flow = (ctx) => e + ctx.runId; export { flow as default };`,
    ],
    ["flow.js", `module.exports = (ctx) => "é" + ctx.runId;`],
  ])("runs %s with nothing installed beside it", async (name, content) => {
    const world = await createWorld();
    writeFiles(world.top, { [name]: content });
    expect(await world.run("", { file: join(world.top, name) })).toMatchObject({ status: "succeeded", result: "ér" });
  });

  test.each([
    ["\n\nconst = 1;\nexport default () => 1;", { code: "invalid-script", message: "flow.ts:3: Unexpected token" }],
    [
      "export const flow = () => 1;",
      { code: "invalid-script", message: "flow.ts does not export a function as its default." },
    ],
    [Uint8Array.of(47, 47, 233, 10), { code: "not-text" }],
    [undefined, { code: "file-not-found" }],
  ])("refuses a bad file before a run exists: %#", async (content, error) => {
    const world = await createWorld();
    if (content) writeFiles(world.top, { "flow.ts": content });
    await expect(world.start("")).rejects.toMatchObject(error);
    await expect(world.runtime.status("r")).rejects.toMatchObject({ code: "unknown-run" });
  });

  test("finds the imports of a linked script beside its target, and lets them import zod too", async () => {
    const world = await createWorld();
    writeFiles(world.top, {
      "lib/real.ts": `import { name } from "./name.mjs"; export default () => name.parse("x");`,
      "lib/name.mjs": `import { z } from "zod"; export const name = z.string();`,
    });
    symlinkSync(join(world.top, "lib/real.ts"), world.file);
    expect(await world.run("")).toMatchObject({ status: "succeeded", result: "x" });
  });

  test("a script that an edit broke fails, and can be mended", async () => {
    const world = await createWorld();
    await world.run(`await ctx.agent("p"); throw new Error("no");`);
    world.edit("await ctx.agent(;");
    expect(await world.resume()).toMatchObject({ status: "failed", reason: "invalid-script" });
    world.edit(`return (await ctx.agent("p")).text;`);
    expect(await world.resume()).toMatchObject({ result: "p!", calls: 1 });
  });
});

describe("errors", () => {
  test.each([
    [`const list: string[] = [];\nawait ctx.agent("p");\nlist[0].trim();`, /^flow\.ts:4: Cannot read properties/],
    [`\nawait ctx.agent({ promt: "p" });`, /^flow\.ts:3: ctx\.agent: prompt: .*promt/],
    [`\nawait ctx.agent({ prompt: "p", inputs: ["nope"] });`, /^flow\.ts:3: The input .*nope does not exist/],
    [`await ctx.sleep("soon");`, /^flow\.ts:2: ctx\.sleep: expected milliseconds/],
    [`await ctx.fanOut([1], 0, ctx.agent);`, /^flow\.ts:2: ctx\.fanOut: limit: /],
    [`await ctx.gatherReplies(["x"]);`, /^flow\.ts:2: ctx\.gatherReplies: "x" is not an id/],
    [`await ctx.step("s", () => {\nthrow new Error("inside");\n});`, /^flow\.ts:3: inside/],
    [`await ctx.step("s", () => new Map());`, /The value of step "s" cannot be recorded: it holds a Map/],
    [`return { late: ctx.agent("p") };`, /^flow\.ts: The result cannot be recorded: it holds a Promise/],
    [`ctx.vars.big = "x".repeat(300_000);`, /ctx\.vars has 300010 characters as JSON; the limit is/],
    [`throw "plain";`, /^flow\.ts: plain$/],
  ])("a mistake fails the run and says where: %s", async (body, message) => {
    const view = await (await createWorld()).run(body);
    expect(view).toMatchObject({
      status: "failed",
      message: expect.stringMatching(message),
      hint: expect.stringContaining("dogged resume r"),
    });
  });

  test.each([
    [`Promise.reject(new Error("stray"));`, "flow.ts:2: stray"],
    [`setTimeout(() => { throw new Error("stray"); });`, "flow.ts:2: stray"],
    [
      `setTimeout(() => { try { process.exit(0); } catch {} });`,
      expect.stringContaining("flow.ts:2: A script cannot call process.exit"),
    ],
  ])(
    "an error left unhandled fails the run, and what the script prints stays off stdout: %s",
    async (line, message) => {
      const world = await createWorld();
      world.edit(
        `${line} console.log("one"); process.stdout.write("two\\n"); ctx.signal.onabort = () => console.log("three"); await ctx.sleep("1h");`,
      );
      const { stdout, stderr } = await world.runUntilKilled("never", "cat");
      expect(JSON.parse(stdout)).toMatchObject({ status: "failed", message });
      expect(stderr).toBe("one\ntwo\nthree\n");
    },
  );
});

test.each([
  ["the script", `ctx.log("in"); await new Promise(() => {});`],
  ["a step", `ctx.log("in"); await ctx.step("s", () => new Promise(() => {}));`],
])("a cancel does not wait for %s", async (_what, body) => {
  const world = await createWorld();
  const handle = await world.start(body);
  await until(async () => (await world.events("script.log")).length > 0);
  await world.runtime.command("r", { type: "cancel" });
  expect(await handle.done).toMatchObject({ status: "cancelled", openSteps: [] });
});

test("the types follow a schema, and refuse what the runtime refuses", () => {
  const path = (name) => fileURLToPath(new URL(name, import.meta.url));
  const options =
    "--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --target es2023 --types node".split(" ");
  const tsc = spawnSync(path("../node_modules/.bin/tsc"), [...options, path("typed-flow.ts")], { encoding: "utf8" });
  expect(tsc).toMatchObject({ stdout: "", status: 0 });
});

test("the README's example prints what it promises", async () => {
  const { printed, promised } = await runReadmeExample(new URL("..", import.meta.url));
  expect(printed).toBe(promised);
});
