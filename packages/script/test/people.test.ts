import { until } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { createWorld, failure } from "./world.js";

const send = (world, text) => world.runtime.command("r", { type: "send", text });

describe("approval", () => {
  test("parks the run only when other work is done, and a rejection is an answer", async () => {
    const world = await createWorld();
    const view = await world.run(
      `const [answer] = await Promise.all([ctx.approval("Ship?"), ctx.agent("a").then(() => ctx.agent("b"))]); return answer;`,
    );
    expect(view).toMatchObject({ status: "awaiting-approval", message: "Ship?", hint: "dogged approve r approval-1" });
    expect(world.launched).toEqual(["a", "b"]);
    expect(await world.runtime.command("r", { type: "reject", comment: "Not yet." })).toEqual({ wake: true });
    expect((await world.resume()).result).toEqual({ approved: false, comment: "Not yet." });
  });

  test("is taken up by a runner that is still at work", async () => {
    const world = await createWorld();
    const handle = await world.start(`return Promise.race([ctx.approval("Ship?"), ctx.sleep("1h")]);`);
    await until(async () => (await world.runtime.status("r")).approvals.length === 1);
    await world.runtime.command("r", { type: "approve" });
    expect((await handle.done).result).toEqual({ approved: true });
  });

  test("is asked for the files as a writer beside it left them", async () => {
    const world = await createWorld();
    world.answer = async () => {
      await until(async () => (await world.runtime.status("r")).approvals.length === 1);
      world.write({ made: "x" });
    };
    await world.run(`return (await Promise.all([ctx.approval("Ship?"), ctx.agent("a")]))[0];`);
    await world.runtime.command("r", { type: "approve" });
    expect((await world.resume()).result).toEqual({ approved: true });
  });

  test("is withdrawn when an edit removes it", async () => {
    const world = await createWorld();
    await world.run(`await ctx.approval("Old?");`);
    world.edit(`await ctx.approval("New?");`);
    expect((await world.resume()).approvals).toMatchObject([{ node: "approval-2", message: "New?" }]);
  });
});

describe("an item of a fan-out that waits for a person", () => {
  const approve = (world, node) => world.runtime.command("r", { type: "approve", node });

  test("lets the next begin, and works only while no other does", async () => {
    const world = await createWorld();
    const view = await world.run(`return ctx.fanOut(["a", "b", "c"], 1, async (item) => {
      if (item !== "c") await ctx.approval(item);
      await ctx.agent(item + 1);
      return (await ctx.agent(item + 2)).text;
    });`);
    expect([view.approvals.map(({ message }) => message), world.launched]).toEqual([
      ["a", "b"],
      ["c1", "c2"],
    ]);
    for (const { node } of view.approvals) await approve(world, node);
    expect((await world.resume()).result).toEqual(["a2!", "b2!", "c2!"]);
    expect(world.launched).toEqual(["a1", "a2", "b1", "b2"]);
  });

  test("can share its answer with the items that began meanwhile", async () => {
    const world = await createWorld();
    await world.run(`let asked;
      return ctx.fanOut(["a", "b", "c"], 1, async (item) => {
        await (asked ??= ctx.approval("All of them?"));
        return (await ctx.agent(item)).text;
      });`);
    await approve(world, "approval-1");
    expect((await world.resume()).result).toEqual(["a!", "b!", "c!"]);
  });

  test("frees the fan-outs around it too, and its question is answered by its node", async () => {
    const world = await createWorld();
    const view = await world.run(`return ctx.fanOut([["ask", "a"], ["b", "c"]], 1, (inner) =>
      ctx.fanOut(inner, 1, async (item) =>
        item === "ask" ? (await ctx.gatherReplies([ctx.mail("user", "Well?")]))[0].text : (await ctx.agent(item)).text));`);
    expect([view.questions, world.launched.toSorted()]).toEqual([
      [{ id: "mail-1", node: "mail-1", body: "Well?" }],
      [..."abc"],
    ]);
    await world.runtime.command("r", { type: "send", node: "mail-1", text: "mail-2: yes" });
    expect((await world.resume()).result).toEqual([
      ["mail-2: yes", "a!"],
      ["b!", "c!"],
    ]);
  });
});

describe("mail", () => {
  test("the user's replies are kept while the run has no runner, and can name their question", async () => {
    const world = await createWorld();
    const view = await world.run(`return ctx.gatherReplies([ctx.mail("user", "Colour?"), ctx.mail("user", "Size?")]);`);
    expect(view).toMatchObject({
      status: "blocked",
      reason: "awaiting-reply",
      questions: [{ id: "mail-1", body: "Colour?" }, { id: "mail-2" }],
    });
    expect(await send(world, "mail-2: large")).toEqual({ wake: true });
    await expect(send(world, "mail-2: small")).rejects.toMatchObject({ code: "mail-answered" });
    await expect(send(world, "mail-9: what")).rejects.toMatchObject({ code: "unknown-mail" });
    await expect(send(world, " ")).rejects.toMatchObject({ code: "invalid-command" });
    await send(world, "red");
    expect((await world.resume()).result).toEqual([
      { id: "mail-1", from: "user", text: "red" },
      { id: "mail-2", from: "user", text: "large" },
    ]);
  });

  test("an agent answers its mail once, and a deadline gives the replies that came", async () => {
    const world = await createWorld();
    world.roles.planner = "You plan.";
    await world.run(`
      const ids = [ctx.mail("planner", "How?"), ctx.mail("user", "Too late?")];
      await ctx.gatherReplies([ids[0]]);
      const first = await ctx.gatherReplies(ids, 1);
      return [first, await ctx.gatherReplies([ctx.mail("user", "And now?")])];`);
    expect(world.calls).toMatchObject([{ prompt: "How?", systemPrompt: "You plan.", access: "read-only" }]);
    await send(world, "now");
    expect((await world.resume()).result).toEqual([
      [{ id: "mail-1", from: "planner", text: "How?!" }],
      [{ id: "mail-3", from: "user", text: "now" }],
    ]);
    expect(world.launched).toEqual([]);
  });

  test("a reply ends a wait with a deadline at once", async () => {
    const world = await createWorld();
    const handle = await world.start(`return ctx.gatherReplies([ctx.mail("user", "Well?")], "1h");`);
    await until(async () => (await world.runtime.status("r")).status === "waiting");
    await send(world, "yes");
    expect((await handle.done).result).toMatchObject([{ text: "yes" }]);
  });

  test("a message sent before any question answers the next one", async () => {
    const world = await createWorld();
    await world.run(`await ctx.approval("Go on?"); return ctx.gatherReplies([ctx.mail("user", "Well?")]);`);
    expect(await send(world, "early")).toEqual({ wake: false });
    await world.runtime.command("r", { type: "approve" });
    expect((await world.resume()).result).toMatchObject([{ text: "early" }]);
  });

  test("an agent that failed to answer is asked again when the failed run is resumed", async () => {
    const world = await createWorld();
    world.answer = () => failure();
    const view = await world.run(
      `const [reply] = await ctx.gatherReplies([ctx.mail("agent", "How?")]); return reply.text;`,
    );
    expect(view.status).toBe("failed");
    world.answer = () => "So.";
    expect((await world.resume()).result).toBe("So.");
  });
});
