import { github } from "@dogged/forge";
import { forgeConformance } from "@dogged/forge/testing";
import { expect, onTestFinished, test } from "vitest";
import { type Exchange, githubStandIn } from "../src/index.js";

const COMMIT = "c".repeat(40);

/** Declares the tests of the GitHub adapter. `inspect` gets each test's exchanges with the stand-in when it ends. */
export function githubCases(inspect?: (exchanges: readonly Exchange[]) => void) {
  async function start(options = {}) {
    const standIn = await githubStandIn(onTestFinished, options);
    onTestFinished(() => inspect?.(standIn.exchanges));
    return standIn;
  }

  async function connected(options = {}) {
    const standIn = await start(options);
    return { standIn, forge: github.connect(standIn.connection) };
  }

  async function propose({ standIn, forge }, draft = false) {
    await standIn.push("work", { "a.txt": "a\n" });
    return forge.openPullRequest({ head: "work", base: "main", title: "Work", body: "", draft });
  }

  for (const { name, run } of forgeConformance({ adapter: github, createRepository: start })) test(name, run);

  test("an app's token has no user, and is not taken for one that cannot push", async () => {
    const { forge } = await connected({ appToken: true });
    expect(await forge.repository()).toEqual({ defaultBranch: "main", user: "", canPush: true });
    expect(await forge.canWrite("github-actions[bot]")).toBe(false);
  });

  test("a repository without drafts gets one ordinary pull request", async () => {
    const both = await connected({ drafts: false });
    expect(await propose(both, true)).toMatchObject({ number: 1, draft: false, conflicts: undefined });
    await both.forge.updatePullRequest(1, { draft: true, title: "Later" });
    expect(both.standIn.issues).toMatchObject([{ title: "Later", pull: { draft: false } }]);
  });

  test("a job that ran again counts once, and never hides another workflow's or event's job of the same name", async () => {
    const { standIn, forge } = await connected();
    const post = (title, conclusion, job) =>
      standIn.postCheckRun(COMMIT, { name: "test", conclusion, job, output: { title } });
    post("replaced", "cancelled", { workflow: 1 });
    post("other workflow", "timed_out", { workflow: 2 });
    post("other event", undefined, { workflow: 1, event: "push" });
    post("other app", "skipped", undefined);
    post("again", "success", { workflow: 1 });
    await standIn.postStatus(COMMIT, { name: "test", state: "failed", summary: "status" });
    expect(Object.fromEntries((await forge.checks(COMMIT)).map(({ summary, state }) => [summary, state]))).toEqual({
      "other workflow": "failed",
      "other event": "pending",
      "other app": "passed",
      again: "passed",
      status: "failed",
    });
  });

  test("a job's log is the end of it, fetched without the token, and an expired one gives the check's output", async () => {
    const { standIn, forge } = await connected();
    const output = { title: "Failed", summary: "1 test", text: "sum is wrong" };
    const log = `${"a whole line\r\n".repeat(100_000)}\x1b[31mFAIL\x1b[0m größe\n`;
    standIn.postCheckRun(COMMIT, { name: "job", conclusion: "failure", output, job: { workflow: 1, log } });
    standIn.postCheckRun(COMMIT, { name: "expired", conclusion: "failure", output, job: { workflow: 1 } });
    standIn.postCheckRun(COMMIT, { name: "app", conclusion: "failure", output });
    const [tail, ...outputs] = await Promise.all((await forge.checks(COMMIT)).map((check) => forge.checkLog(check)));
    expect(new Set(tail.split("\n"))).toEqual(new Set(["a whole line", "FAIL größe"]));
    expect(tail.length).toBeLessThanOrEqual(64 * 1024);
    expect(outputs).toEqual(["Failed\n\n1 test\n\nsum is wrong", "Failed\n\n1 test\n\nsum is wrong"]);
    expect(standIn.downloads.map(({ authorization }) => authorization)).toEqual([undefined, undefined]);
  });

  test("polling what has not changed costs nothing of the rate limit", async () => {
    const both = await connected();
    const { standIn, forge } = both;
    const { number, headCommit } = await propose(both);
    for (const body of ["a", "b", "c"]) await standIn.comment(number, "writer", body);
    await standIn.postStatus(headCommit, { name: "unit", state: "pending" });
    const poll = () => Promise.all([forge.pullRequest(number), forge.checks(headCommit), forge.comments(number)]);
    await poll();
    const before = await poll();
    const asked = standIn.exchanges.length;
    expect(await poll()).toEqual(before);
    expect(new Set(standIn.exchanges.slice(asked).map(({ answer }) => answer.status))).toEqual(new Set([304]));
  });

  test.each(["rate-limit", "secondary-limit"])(
    "a %s is never taken for a missing user or permission",
    async (fault) => {
      const { standIn, forge } = await connected();
      standIn.failNext(fault, /GET \/user/);
      standIn.failNext(fault, /permission/);
      const limited = { code: "forge-rate-limited", retryAt: expect.any(Number) };
      await expect(forge.repository()).rejects.toMatchObject(limited);
      await expect(forge.canWrite("writer")).rejects.toMatchObject(limited);
      expect(await forge.canWrite("writer")).toBe(true);
    },
  );

  test("a write whose reply is lost is not sent again, and can be found", async () => {
    const both = await connected();
    both.standIn.failNext("lost-reply", /POST/);
    await expect(propose(both)).rejects.toMatchObject({ code: "forge-unreachable" });
    expect(both.standIn.exchanges.filter(({ method }) => method === "POST")).toHaveLength(1);
    expect(await both.forge.findPullRequest("work")).toMatchObject({ number: 1 });
  });
}
