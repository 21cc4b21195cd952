import type { OnFinished } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { askPlugin, GREET, installZod, pluginText } from "../../../packages/sdk/test/plugin-project.js";
import { project } from "./harness.js";

function withPlugin(onFinished: OnFinished, text: string, config = "") {
  const it = project(onFinished, { ".dogged/p.mjs": text, ".dogged/config.yaml": `plugins: [./p.mjs]\n${config}` });
  installZod(it.root);
  return it;
}

const ECHO = pluginText(`{ name: "echo", operations: [{
  name: "echoAll",
  description: "Repeat the input. It is a test.",
  input: z.object({
    words: z.array(z.string()), count: z.int().min(0).max(9).default(3), ratio: z.number().optional(),
    mode: z.enum(["fast", "it's $(slow)"]).optional(), colour: z.boolean().default(true), must: z.boolean(),
    noVerify: z.boolean().default(false), baseURL: z.string().nullable().optional(), at: z.tuple([z.string(), z.number()]).optional(),
    tags: z.array(z.string()).optional(), sizes: z.record(z.string(), z.number()).optional(),
    db: z.object({ hostName: z.string() }).optional(), pairs: z.array(z.object({ a: z.number() })).optional(),
  }),
  command: { args: ["words"] },
  run: (input) => input,
  render: ({ words }) => [[{ style: "red", text: words.join(" ") }]],
  exitCode: ({ count }) => count,
}] }`);

describe.concurrent("a plugin's operation", () => {
  test("is a command with flags, help and completions, also from another folder", async ({ onTestFinished }) => {
    const it = withPlugin(onTestFinished, GREET, "greet: { word: ahoy }\n");
    const printed = async (...args: string[]) => (await it.run(["-C", it.root, ...args], { cwd: it.stage })).stdout;
    expect(await printed("greet", "--first-name", "Ada")).toBe("ahoy Ada\n");
    expect(await it.json("greet", "--first-name", "Ada")).toEqual({ text: "ahoy Ada" });
    expect(await printed("--help")).toMatch(/From plugins:\n {2}greet +say hello/);
    expect(await printed("greet", "--help")).toMatch(/--first-name <text> +whom \(required\)/);
    expect(await printed("completions", "bash")).toMatch(/greet\) .*--first-name/);
    const { code, stderr } = await it.run(["greet"]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("--first-name")]);
  });

  test("gets each sort of field in its own type, and says how it is shown", async ({ onTestFinished }) => {
    const it = withPlugin(onTestFinished, ECHO);
    const flags =
      "--count 0 --ratio -1.5 --mode fast --no-colour --tags a --tags b --sizes x=1 --sizes y=2 --db-host-name h";
    expect(await it.json("echo-all", "one", "two", ...flags.split(" "), "--pairs", '{"a":1}')).toEqual({
      ...{ words: ["one", "two"], count: 0, ratio: -1.5, mode: "fast", colour: false, must: false, tags: ["a", "b"] },
      ...{ sizes: { x: 1, y: 2 }, db: { hostName: "h" }, pairs: [{ a: 1 }], noVerify: false },
    });
    expect(await it.json("echo-all", "x", "--no-verify", "--base-url", "u", "--at", '["a",1]')).toMatchObject({
      noVerify: true,
      baseURL: "u",
      at: ["a", 1],
    });
    const plain = await it.run(["echo-all", "\x1b[2Jwiped"]);
    expect([plain.code, plain.stdout]).toEqual([3, "wiped\n"]);
    expect((await it.json("echo-all", "x", "--count", "10")).error.message).toContain("0 or more, up to 9");
    expect((await it.run(["completions", "bash"])).stdout).not.toContain("slow");
  });

  test("that cannot be loaded says why its command is missing", async ({ onTestFinished }) => {
    const { code, stderr } = await withPlugin(onTestFinished, "export default {").run(["greet"]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/p\.mjs cannot be loaded.*Unknown command/s)]);
  });

  test("shows its runs anew once its kind has a higher version", async ({ onTestFinished }) => {
    const it = withPlugin(onTestFinished, askPlugin());
    await it.run(["ask", "--id", "a", "--detach"]);
    expect((await it.run(["wait", "a"])).code).toBe(3);
    expect((await it.run(["status", "a"])).stdout).toMatch(/mood +old/);
    it.write({ ".dogged/p.mjs": askPlugin(2, "{ mood: 'new' }") });
    expect([await it.json("status", "a"), ...(await it.json("list"))]).toMatchObject([
      { mood: "new" },
      { mood: "new" },
    ]);
  });
});
