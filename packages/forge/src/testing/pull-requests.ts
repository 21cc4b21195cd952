import { deepEqual, equal, match, notEqual, rejects } from "node:assert/strict";
import { FILE, propose, pullRequestOnce, type Rules } from "./rule.js";

export const pullRequestRules: Rules = {
  async "a pull request reads back as it was opened, and follows its branch"({ forge, repository }): Promise<void> {
    const request = {
      head: "work/größe#1+a",
      base: "main",
      title: 'Count "größe"',
      body: "One.\n\n- 二",
      draft: false,
    };
    const headCommit = await repository.push(request.head, { [FILE]: "one\n" });
    const opened = await forge.openPullRequest(request);
    match(opened.url, new RegExp(`^https?://.*/${opened.number}$`));
    const expected = {
      ...request,
      number: opened.number,
      url: opened.url,
      state: "open",
      headCommit,
      conflicts: false,
    };
    deepEqual({ ...opened, conflicts: false }, expected);
    deepEqual({ ...(await forge.findPullRequest(request.head)), conflicts: false }, expected);
    deepEqual(await pullRequestOnce(forge, opened.number, (pull) => pull.conflicts === false), expected);
    const next = await repository.push(request.head, { [FILE]: "two\n" });
    await pullRequestOnce(forge, opened.number, (pull) => pull.headCommit === next);
  },

  async "a second pull request for a branch is refused, and a missing one is not found"(context): Promise<void> {
    const { head, base, number } = await propose(context, "twice");
    await rejects(context.forge.openPullRequest({ head, base, title: "Again", body: "", draft: false }), {
      code: "forge-refused",
    });
    await rejects(context.forge.pullRequest(number + 1), { code: "forge-not-found" });
  },

  async "a branch's pull request is the open one, else the newest, and never a fork's"(context): Promise<void> {
    const { forge, repository } = context;
    const found = async (): Promise<unknown> => {
      const pull = await forge.findPullRequest("fix");
      return pull && [pull.number, pull.state];
    };
    await repository.openFromFork("fix");
    equal(await found(), undefined);
    const first = await propose(context, "fix");
    const stacked = await propose(context, "fix-more", { base: "fix" });
    const second = await forge.openPullRequest({
      head: "fix",
      base: "fix-more",
      title: "Back",
      body: "",
      draft: false,
    });
    await repository.close(second.number);
    await propose(context, "later");
    deepEqual(await found(), [first.number, "open"]);
    await repository.close(first.number);
    deepEqual(await found(), [second.number, "closed"]);
    equal(stacked.base, "fix");
    await forge.updatePullRequest(stacked.number, { base: "main" });
    equal((await forge.pullRequest(stacked.number)).base, "main");
  },

  async "a merged pull request is found after its branch is deleted"(context): Promise<void> {
    const { forge, repository } = context;
    const { number, headCommit } = await propose(context, "done");
    await repository.merge(number);
    await repository.deleteBranch("done");
    for (const pull of [await forge.findPullRequest("done"), await forge.pullRequest(number)]) {
      deepEqual(
        [pull?.number, pull?.state, pull?.head, pull?.headCommit, pull?.conflicts],
        [number, "merged", "done", headCommit, undefined],
      );
    }
  },

  async "title, body and draft change one at a time, and being a draft is neither in the title nor a conflict"(
    context,
  ): Promise<void> {
    const { forge, repository } = context;
    const { number, title, draft } = await propose(context, "draft", { title: "First", draft: true });
    deepEqual([title, draft], ["First", true]);
    await pullRequestOnce(forge, number, (pull) => pull.conflicts === false);
    await repository.push("main", { "other.txt": "other\n" });
    notEqual((await forge.pullRequest(number)).conflicts, true);
    for (const [change, expected] of [
      [{ title: "Second" }, ["Second", "Why.", true]],
      [{ draft: false }, ["Second", "Why.", false]],
      [{ body: "" }, ["Second", "", false]],
      [{ draft: true, body: "Again." }, ["Second", "Again.", true]],
      [{ draft: true }, ["Second", "Again.", true]],
    ] as const) {
      await forge.updatePullRequest(number, change);
      const pull = await forge.pullRequest(number);
      deepEqual([pull.title, pull.body, pull.draft], expected);
    }
  },

  async "a conflict with the base is reported until it is mended"(context): Promise<void> {
    const { forge, repository } = context;
    const { number } = await propose(context, "clash");
    await repository.push("main", { [FILE]: "theirs\n" });
    await pullRequestOnce(forge, number, (pull) => pull.conflicts === true);
    await repository.push("clash", { [FILE]: "theirs\n", "more.txt": "more\n" });
    await pullRequestOnce(forge, number, (pull) => pull.conflicts === false);
  },
};
