import { DoggedError } from "@dogged/errors";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { createWorld, typed } from "./world.js";

/** After the kind's work it waits for a word, unless it has one. */
const signing = {
  name: "signing",
  options: z.object({ signer: z.string().optional() }),
  data: z.object({ signer: z.string(), word: z.string().optional(), drives: z.number().default(0) }),
  async prepare({ signer }) {
    if (signer === "nobody") throw new DoggedError("no-signer", "Nobody signs.", { hint: "Name someone." });
    return signer ? { data: { signer } } : undefined;
  },
  resume: async ({ signer }) => (signer ? { signer, word: undefined } : undefined),
  async drive(extended) {
    const outcome = await extended.work();
    extended.update({ drives: extended.data.drives + 1 });
    return extended.data.word || outcome.status !== "succeeded" ? outcome : { status: "blocked", reason: "unsigned" };
  },
  withholds: () => ["HOME"],
  command: (_data, { type, text }) => (type === "send" ? { patch: { word: text } } : undefined),
  view: (data) => ({ signing: data }),
};

async function worldWith(options = {}) {
  const world = await createWorld();
  const runtime = world.runtimeWith({ plugins: [{ name: "signing", runExtensions: [signing] }], ...options });
  const run = async (item, more = {}) => (await world.start({ stages: [[item]] }, more, runtime)).done;
  return { world, runtime, run };
}

const ADA = { options: { signer: "ada" } };

describe("a run extension", () => {
  it("can stop a run after its work, takes commands, and goes on without repeating that work", async () => {
    const { world, runtime, run } = await worldWith();
    expect(await run({ sh: "mark starts" }, ADA)).toMatchObject({ status: "blocked", reason: "unsigned" });
    await expect(world.resume()).rejects.toMatchObject({ code: "unknown-run-extension" });
    await runtime.command("r", { type: "send", text: "yes" });
    expect(await world.resume(runtime)).toMatchObject({ status: "succeeded", signing: { word: "yes", drives: 2 } });
    expect([world.marks("starts").length, typed(await world.events(), "plan.ended").length]).toEqual([1, 1]);
  });

  it("opens a run that has succeeded only with a patch, also one that began without it", async () => {
    const { world, runtime, run } = await worldWith();
    expect(await run({ sh: "mark starts" })).not.toHaveProperty("signing");
    expect(await world.resume(runtime)).toMatchObject({ status: "succeeded" });
    expect(await world.resume(runtime, ADA)).toMatchObject({
      status: "blocked",
      signing: { signer: "ada", drives: 1 },
    });
    expect(world.marks("starts")).toHaveLength(1);
  });

  it("takes its options from the config, and withholds variables from the runs inside too", async () => {
    const { run } = await worldWith({ defaults: { settings: ADA.options } });
    const view = await run({ child: { stages: [[{ sh: 'echo "home:$HOME"' }]] } });
    expect(view).toMatchObject({ texts: ["home:"], signing: { signer: "ada" } });
  });

  it("leaves no run behind if it refuses one, or its option is wrong", async () => {
    const { runtime, run } = await worldWith();
    await expect(run({ sh: "true" }, { options: { signer: "nobody" } })).rejects.toMatchObject({ code: "no-signer" });
    await expect(run({ sh: "true" }, { options: { signer: 1 } })).rejects.toMatchObject({ code: "invalid-input" });
    expect((await runtime.list()).runs).toEqual([]);
  });
});
