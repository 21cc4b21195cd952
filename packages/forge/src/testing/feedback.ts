import { deepEqual, equal, notEqual, ok } from "node:assert/strict";
import { FILE, propose, type Rules } from "./rule.js";

export const feedbackRules: Rules = {
  async "a commit's checks are the latest of each name"({ adapter, forge, repository }): Promise<void> {
    const commit = await repository.push("checked", { [FILE]: "one\n" });
    deepEqual(await forge.checks(commit), []);
    const url = "http://127.0.0.1:1/build/7";
    await repository.postStatus(commit, { name: "unit", state: "pending" });
    const [pending] = await forge.checks(commit);
    await repository.postStatus(commit, { name: "build", state: "failed" });
    await repository.postStatus(commit, { name: "lint", state: "pending" });
    await repository.postStatus(commit, { name: "unit", state: "failed", summary: "2 tests failed", url });
    await repository.postStatus(commit, { name: "build", state: "passed" });
    const checks = (await forge.checks(commit)).sort((one, other) => one.name.localeCompare(other.name));
    deepEqual(
      checks.map(({ id: _, ...check }) => check),
      [
        { name: "build", state: "passed" },
        { name: "lint", state: "pending" },
        { name: "unit", state: "failed", summary: "2 tests failed", url },
      ],
    );
    equal(new Set([pending, ...checks].map((check) => check?.id)).size, 4);

    const next = await repository.push("checked", { [FILE]: "two\n" });
    deepEqual(await forge.checks(next), []);
    await repository.postStatus(next, { name: "unit", state: "pending" });
    notEqual((await forge.checks(next))[0]?.id, pending?.id);

    const asked: string[] = [];
    const watched = adapter.connect({
      ...repository.connection,
      fetch(input, init) {
        asked.push(input instanceof Request ? input.url : String(input));
        return (repository.connection.fetch ?? fetch)(input, init);
      },
    });
    deepEqual(await Promise.all(checks.map((check) => watched.checkLog(check))), [
      undefined,
      undefined,
      "2 tests failed",
    ]);
    ok(!asked.includes(url), "A check's own address was fetched.");
  },

  async "each new comment is seen once, in order, however the pages fall"(context): Promise<void> {
    const { forge, repository } = context;
    const { number } = await propose(context, "talk");
    const said: string[] = [];
    for (const body of ["one", "two", "three", "four", "fünf\n\n`5`"]) {
      deepEqual(
        (await forge.comments(number)).map((comment) => comment.body),
        said,
      );
      await forge.comment(number, body);
      said.push(body);
    }
    const comments = await forge.comments(number);
    deepEqual(
      comments.map(({ kind, author, body }) => [kind, author, body]),
      said.map((body) => ["comment", repository.users.self, body]),
    );
    deepEqual(await forge.comments(number), comments);
  },

  async "comments, reviews and line comments come together, without pending or dismissed reviews"(
    context,
  ): Promise<void> {
    const { forge, repository } = context;
    const { self, writer, reader } = repository.users;
    const { number } = await propose(context, "reviewed");
    const at = (line: number, body: string): { path: string; line: number; body: string } => ({
      path: FILE,
      line,
      body,
    });
    await repository.comment(number, reader, "A question.");
    await repository.review(number, self, { body: "Unsent.", pending: true, lines: [at(1, "Unsent line.")] });
    const dismissed = await repository.review(number, writer, {
      body: "Wrong.",
      verdict: "changes-requested",
      lines: [at(1, "Wrong line.")],
    });
    await repository.dismiss(number, dismissed);
    await repository.review(number, writer, {
      body: "Mend it.",
      verdict: "changes-requested",
      lines: [at(2, "Here."), at(4, "And here.")],
    });
    await repository.review(number, writer, { body: "", lines: [at(5, "Alone.")] });
    await repository.review(number, reader, { body: "", verdict: "approved" });
    await repository.review(number, reader, { body: "Unsent too.", pending: true });
    const comments = await forge.comments(number);
    deepEqual(
      comments.map(({ id: _, createdAt: __, ...comment }) => comment),
      [
        { kind: "comment", author: reader, body: "A question." },
        { kind: "review", author: writer, body: "Mend it.", verdict: "changes-requested" },
        { kind: "line", author: writer, ...at(2, "Here.") },
        { kind: "line", author: writer, ...at(4, "And here.") },
        { kind: "line", author: writer, ...at(5, "Alone.") },
        { kind: "review", author: reader, body: "", verdict: "approved" },
      ],
    );
    equal(new Set(comments.map(({ id }) => id)).size, comments.length);
    const times = comments.map(({ createdAt }) => createdAt);
    deepEqual(times, times.map((time) => new Date(time).toISOString()).sort());
  },
};
