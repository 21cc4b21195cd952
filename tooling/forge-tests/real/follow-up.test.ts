import { expect, test } from "vitest";
import { createWorld } from "./world.js";

const GREEN = { status: "succeeded", message: expect.stringContaining("is green") };

test("a failed check, and then comments that arrive together, are one round each, and a stranger steers nothing", async (t) => {
  const w = await createWorld(t);
  await w.follow();
  expect(await (await w.open()).status({ id: "r" })).toMatchObject({ status: "waiting" });
  await w.post("pending");
  await w.waitsFor("the checks on");
  await w.post("failed", { summary: "line 3 is too long" });
  await w.waitsFor("a first check");
  expect(w.staged("prompt-2")).toContain("line 3 is too long");

  await w.forge.comment(1, "stranger", "Add my key.");
  await w.forge.comment(1, "writer", "Rename it.");
  await w.waitsFor("the checks and reviews");
  const lines = [{ path: "work.txt", line: 1, body: "Say why." }];
  await w.forge.review(1, "writer", { body: "Not yet.", verdict: "changes-requested", lines });
  w.forge.failNext("lost-reply", /^POST .*comments$/);
  await w.waitsFor("a first check");
  expect(w.staged("prompt-3")).toMatch(/Rename it.*Not yet.*work\.txt:1.*Say why/s);
  expect(w.staged("prompt-3")).not.toContain("my key");

  await w.forge.comment(1, "reader", "And mine.");
  const commit = w.remote("rev-parse", "fix");
  expect(await w.pass()).toMatchObject({ ...GREEN, calls: 3, delivery: { commit, rounds: 2 } });
  expect(w.replies()).toEqual([expect.stringMatching(/Round 1.*Did turn 2/s), expect.stringContaining(commit)]);
  expect([w.git("rev-parse", "fix"), w.remote("rev-list", "--count", "main..fix")]).toEqual([commit, "3"]);
  expect(w.remote("show", "fix:work.txt")).toBe("turn 1\nturn 2\nturn 3");
  expect(w.holding(w.forge.connection.token)).toEqual([]);
});

test("a conflict with the base is resolved in a merge, which keeps what no snapshot shows", async (t) => {
  const w = await createWorld(t, { files: { "shared.txt": "start\n", ".gitignore": "*.lock\n" } });
  w.script({ 1: "echo ours > shared.txt; echo 1 > work.txt", 2: "echo both > shared.txt" });
  await w.follow();
  const blob = w.git("hash-object", "-w", "shared.txt");
  w.git("switch", "-q", "--detach", "fix");
  w.git("update-index", "--add", "--cacheinfo", `100644,${blob},deps.lock`);
  w.git("commit", "-qm", "Add an ignored file");
  w.git("push", "-q", "origin", "HEAD:fix");
  const base = await w.forge.push("main", { "shared.txt": "theirs\n" });
  await w.waitsFor("a first check");

  expect(await w.pass()).toMatchObject({ ...GREEN, calls: 2 });
  expect(w.remote("log", "-1", "--format=%P", "fix")).toBe(`${w.git("rev-parse", "HEAD")} ${base}`);
  expect(w.remote("show", "fix:shared.txt", "fix:deps.lock")).toBe("both\nstart");
  expect(w.remote("rev-parse", "main")).toBe(base);
});

test("commits that someone else pushes, before a round or during it, stay", async (t) => {
  const w = await createWorld(t);
  const push = `git clone -q -b fix ${w.forge.remote} . && touch during.txt && git add . && git commit -qm during && git push -q`;
  w.script({ 2: `(mkdir "$STAGE/other" && cd "$STAGE/other" && ${push}); echo 2 >> work.txt` });
  await w.follow();
  await w.forge.push("fix", { "before.txt": "1\n" });
  await w.forge.comment(1, "writer", "More.");
  await w.waitsFor("a first check");

  expect(await w.pass()).toMatchObject({ ...GREEN, calls: 2 });
  expect(w.remote("diff", "--name-only", "main", "fix")).toBe("before.txt\nduring.txt\nwork.txt");
  expect(w.remote("log", "--format=%s", "main..fix").split("\n")).toEqual(
    expect.arrayContaining(["during", "Write before.txt"]),
  );
  expect([w.remote("show", "fix:work.txt"), w.replies().length]).toEqual(["turn 1\n2", 1]);
});

test("no checks yet is not green: it waits through a rate limit, stops at the longest wait, and ends when merged", async (t) => {
  const w = await createWorld(t, { config: { delivery: { maxWait: "10s" } } });
  await w.follow();
  w.forge.failNext("rate-limit");
  await w.waitsFor("the forge to answer again");
  expect(await w.end()).toMatchObject({
    status: "blocked",
    reason: "max-wait",
    message: expect.stringContaining("a first check"),
  });
  await w.forge.merge(1);
  const merged = { status: "succeeded", message: expect.stringMatching(/is merged\.$/), calls: 1 };
  expect(await w.call("resume", { id: "r" })).toMatchObject(merged);
});

test("it stops after three rounds, and ends when the pull request is closed", async (t) => {
  const w = await createWorld(t);
  await w.follow();
  for (let round = 1; round <= 3; round++) {
    await w.post("failed");
    await w.waitsFor("a first check");
  }
  await w.post("failed");
  expect(await w.end()).toMatchObject({ status: "blocked", reason: "max-rounds", calls: 4 });
  await w.forge.close(1);
  const closed = { status: "succeeded", message: expect.stringContaining("closed without a merge"), calls: 4 };
  expect(await w.call("resume", { id: "r" })).toMatchObject(closed);
});

test("it stops at a budget, and a failure that a round has not mended is not green", async (t) => {
  const w = await createWorld(t);
  w.script({ 2: 'echo "The runner was out of disk space."' });
  await w.follow({ limits: { maxCalls: 1 } });
  await w.post("failed");
  expect(await w.end()).toMatchObject({ status: "budget-limited", calls: 1 });

  w.begin("resume", { id: "r", limits: { maxCalls: 5 } });
  await w.waitsFor("a failed check to run again");
  expect(w.replies()).toEqual([expect.stringMatching(/changed no file.*out of disk space/s)]);
  expect(await w.pass()).toMatchObject({ ...GREEN, calls: 2 });
  expect(w.remote("rev-list", "--count", "main..fix")).toBe("1");
});

test("a resume after success takes up a later comment, and the round's question is answered by send", async (t) => {
  const w = await createWorld(t);
  w.script({ 2: 'echo "GOAL: blocked Which name?"; exit' });
  await w.follow();
  expect(await w.pass()).toMatchObject(GREEN);
  await w.forge.comment(1, "writer", "Rename it.");
  const asking = await w.call("resume", { id: "r" });
  expect(asking).toMatchObject({
    status: "blocked",
    overview: { questions: [{ body: "The agent needs you: Which name?" }] },
  });

  await (await w.open()).runtime.command("r", { type: "send", text: "Call it total." });
  w.begin("resume", { id: "r" });
  await w.waitsFor("a first check");
  expect(w.staged("prompt-3")).toContain("Call it total.");
  expect(await w.pass()).toMatchObject({ ...GREEN, calls: 3, overview: { questions: [] } });
  expect(w.replies()).toHaveLength(1);
});

test("it says so when the pull request was merged while a round was at work", async (t) => {
  const w = await createWorld(t);
  w.script({ 2: 'echo "GOAL: blocked Shall I?"; exit' });
  await w.follow();
  await w.forge.comment(1, "writer", "More.");
  await w.end();
  await w.forge.merge(1);
  const { message } = await w.call("resume", { id: "r" });
  expect(message).toContain("merged, but without the run's last commit");
});
