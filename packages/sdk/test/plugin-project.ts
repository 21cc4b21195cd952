import { symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { writeFiles } from "@dogged/testkit";

/** Lets the plugins of a scratch project import zod. */
export function installZod(root: string) {
  writeFiles(root, { "node_modules/.keep": "" });
  symlinkSync(dirname(createRequire(import.meta.url).resolve("zod/package.json")), join(root, "node_modules/zod"));
}

/** A plugin's module, with `z` in scope. */
export const pluginText = (body: string) => `import { z } from "zod";\nexport default ${body};\n`;

export const GREET = pluginText(`{
  name: "greet",
  config: z.object({ word: z.string().default("hello"), loud: z.boolean().optional(), db: z.object({ host: z.string().optional() }).optional() }),
  operations: [{
    name: "greet",
    description: "Say hello",
    input: z.object({ firstName: z.string().describe("Whom") }),
    run: async (input, context) => ({ text: context.config.word + " " + input.firstName }),
  }],
}`);

/** The kind `ask`, whose runs are blocked at once. */
export const askPlugin = (stateVersion = 1, view = "{ mood: 'old' }") =>
  pluginText(`{
  name: "ask",
  runKinds: [{
    name: "ask", input: z.object({}), event: z.object({ type: z.literal("ask.none") }), stateVersion: ${stateVersion},
    prepare: async () => ({ input: {}, title: "Ask", writes: false }),
    initial: () => ({}), reduce: (data) => data, view: () => (${view}),
    drive: async () => ({ status: "blocked", message: "Why?" }),
  }],
  operations: [{ name: "ask", description: "Ask.", input: z.object({}), start: () => ({ kind: "ask", request: {} }) }],
}`);

/** The node kind `raise`, whose step raises the concerns that it lists. */
export const RAISE = pluginText(`(() => {
  const step = {
    name: "raise", input: z.array(z.any()), result: z.null(),
    run: async (concerns, attempt) => attempt.concerns(attempt.step, concerns) ?? null,
  };
  const kind = {
    name: "raise", fields: z.object({ raise: z.array(z.any()) }),
    prepare: ({ raise }) => ({ spec: raise, workspace: "none" }),
    run: async (concerns, node) => (await node.step(step, concerns)) ?? { status: "succeeded" },
  };
  return { name: "raise", stepTypes: [step], nodeKinds: [kind] };
})()`);

export const CONCERNS = [
  { code: "special-case", path: "src/sum.js", line: 3, message: "It compares with <b>41</b>,\nas the *test* does." },
  { code: "already-green", message: "The checks passed before any work." },
];
