import { describe, expect, test } from "vitest";
import { FIX, repository } from "./repository.js";

describe.concurrent("a run's title", () => {
  test("has its arguments, those that differ from the default first, and no secret", async ({ onTestFinished }) => {
    const args = { level: { default: "low" }, task: { default: "none" }, apiToken: { default: "" } };
    const { dogged } = await repository(onTestFinished, {
      "fix.json": JSON.stringify({ args, nodes: { a: { run: "true" } } }),
      "s.mjs": "export default () => 1;",
    });
    const run = await dogged.run({ file: "fix.json", args: { task: "mend\nthe \x1b[31msum", apiToken: "s3cr3t" } });
    expect(run.title).toBe('fix task="mend the sum" apiToken=[redacted] level=low');
    expect((await dogged.run({ file: "s.mjs", args: { n: "3" } })).title).toBe("s.mjs n=3");
  });
});

describe.concurrent("finished work is outstanding", () => {
  test("until its worktree is applied", async ({ onTestFinished }) => {
    const { dogged } = await repository(onTestFinished);
    expect(await dogged.goal({ ...FIX, id: "g", worktree: true })).toMatchObject({
      outstanding: { work: "apply", command: "dogged apply g" },
      size: { files: 1, added: 2, removed: 0 },
      evidence: { checks: FIX.checks },
    });
    await dogged.apply({ id: "g" });
    const { outstanding, hint, size } = await dogged.status({ id: "g" });
    expect([outstanding, hint, size.files]).toEqual([undefined, undefined, 1]);
  });

  test("until it is committed by hand, though its file is edited again", async ({ onTestFinished }) => {
    const { dogged, git, write } = await repository(onTestFinished);
    expect((await dogged.goal({ ...FIX, id: "g" })).outstanding).toEqual({ work: "ship", command: "dogged ship g" });
    git("stash", "--include-untracked");
    expect((await dogged.status({ id: "g" })).outstanding).toBeUndefined();
    git("stash", "pop");
    expect((await dogged.status({ id: "g" })).outstanding).toMatchObject({ work: "ship" });
    git("add", ".");
    git({ GIT_COMMITTER_DATE: new Date(Date.now() + 5000).toISOString() }, "commit", "-m", "Fix");
    write({ fixed: "again\n" });
    expect((await dogged.status({ id: "g" })).outstanding).toBeUndefined();
  });

  test("until its branch is merged", async ({ onTestFinished }) => {
    const { dogged, git } = await repository(onTestFinished);
    const { outstanding } = await dogged.goal({ ...FIX, id: "g", branch: "fix" });
    expect(outstanding).toEqual({ work: "merge", command: "git merge fix", branches: ["fix"] });
    git("merge", "fix");
    const merged = await dogged.status({ id: "g" });
    expect([merged.outstanding, merged.hint]).toEqual([undefined, undefined]);
  });
});

test("a forced goal says so, and that a message never reached its agent", async ({ onTestFinished }) => {
  const { dogged } = await repository(onTestFinished);
  await dogged.goal({ ...FIX, id: "g", agentCmd: "echo 'GOAL: blocked why'" });
  await dogged.runtime.command("g", { type: "send", text: "Use tabs" });
  await dogged.force({ id: "g", to: "complete", reason: "Good enough" });
  expect((await dogged.status({ id: "g" })).outstanding).toEqual({ forced: true, unreadMessages: 1 });
});
