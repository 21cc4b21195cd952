import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createWorld, failure } from "./world.js";

const { shape } = fc.letrec((tie) => ({
  shape: fc.oneof({ maxDepth: 3, depthSize: "xlarge" }, fc.constantFrom("x", "y", "large", "fails"), {
    weight: 4,
    arbitrary: fc.tuple(
      fc.constantFrom("row", "all", "race", "fanOut"),
      fc.array(tie("shape"), { minLength: 2, maxLength: 3 }),
    ),
  }),
}));

/** Each prompt of "y" tells how many outcomes came before it, so any other interleaving would miss. */
const INTERPRETER = `
  const [trace, started] = [[], []];
  const run = (node, path) => { const work = interpret(node, path); started.push(work); return work; };
  async function interpret(node, path) {
    if (typeof node === "string") {
      const { text } = await ctx.agent({ prompt: node === "y" ? "y" + trace.length : node, readOnly: true });
      return trace.push([path, text.slice(0, 9), ctx.random()]);
    }
    const [how, parts] = node;
    const each = (part, index) => run(part, path + index);
    if (how === "row") for (const [index, part] of parts.entries()) await each(part, index);
    else if (how === "fanOut") await ctx.fanOut(parts, 2, each);
    else trace.push([path, await Promise[how](parts.map(each))]);
  }
  await run(JSON.parse(ctx.args.shape), "");
  for (const work of started) await work;
  ctx.setResult(trace);
  await ctx.approval("Go on?");`;

test("any mix of concurrent calls replays as it ran, and starts nothing", async () => {
  const property = fc.asyncProperty(shape, fc.array(fc.nat(40), { minLength: 5 }), async (tree, delays) => {
    const world = await createWorld();
    world.answer = async (prompt) => {
      const number = world.calls.length;
      for (let turn = delays[number % delays.length]; turn > 0; turn--) await setImmediate();
      return prompt === "fails" ? failure() : `${number}`.padEnd(prompt === "large" ? 40_000 : 0);
    };
    const live = await world.run(INTERPRETER, { args: { shape: JSON.stringify(tree) } });
    expect(live.status).toBe("awaiting-approval");
    expect(await world.resume()).toMatchObject({ status: live.status, result: live.result, misses: [] });
    expect(world.launched).toEqual([]);
  });
  await fc.assert(property, { seed: 8, numRuns: 6 });
});
