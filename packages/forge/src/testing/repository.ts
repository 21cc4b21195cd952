import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { inspect } from "node:util";
import { hasCode } from "@dogged/errors";
import { propose, type Rules } from "./rule.js";

export const repositoryRules: Rules = {
  async "the repository names its default branch and the token's user"({ adapter, forge, repository }): Promise<void> {
    equal(forge.kind, adapter.kind);
    deepEqual(await forge.repository(), { defaultBranch: "main", user: repository.users.self, canPush: true });
  },

  async "a wrong token, a wrong repository and a failed network each have a code, and none shows the token"({
    adapter,
    repository,
  }): Promise<void> {
    const { connection } = repository;
    const broken: typeof fetch = () => Promise.reject(new TypeError(`Cannot send ${connection.token}`));
    for (const [code, change] of [
      ["forge-unauthorized", { token: `${connection.token}0` }],
      ["forge-not-found", { repository: `${connection.repository}-missing` }],
      ["forge-unreachable", { fetch: broken }],
    ] as const) {
      await rejects(adapter.connect({ ...connection, ...change }).repository(), (error) => {
        ok(hasCode(error, code), `Expected ${code}: ${error}`);
        ok(!inspect(error, { depth: null }).includes(connection.token), "The error shows the token.");
        return true;
      });
    }
  },

  async "an aborted call throws the signal's reason"({ forge }): Promise<void> {
    const reason = new Error("Enough.");
    await rejects(forge.issues("any", { signal: AbortSignal.abort(reason) }), (error) => error === reason);
  },

  async "only people with write access can write"({ forge, repository }): Promise<void> {
    const { self, writer, reader, stranger } = repository.users;
    const [owner = ""] = repository.connection.repository.split("/");
    const users = [
      self,
      writer,
      owner,
      reader,
      stranger,
      "nobody-at-all",
      "ghost",
      "Ghost",
      "",
      "..",
      `x/../${writer}`,
    ];
    const writers: string[] = [];
    for (const user of users) if (await forge.canWrite(user)) writers.push(user);
    deepEqual(writers, [self, writer, owner]);
  },

  async "a label gives its open issues, oldest first, and an unknown label gives none"(context): Promise<void> {
    const { forge, repository } = context;
    const label = "good & ready";
    const numbers: number[] = [];
    for (const title of ["A", "B", "C", "D", "E"])
      numbers.push(await repository.openIssue({ title, body: `Do ${title}.`, labels: [label] }));
    await repository.close(await repository.openIssue({ title: "Closed", labels: [label] }));
    await repository.openIssue({ title: "Other", labels: ["one, two"] });
    await repository.label((await propose(context, "labelled")).number, [label]);
    const issues = await forge.issues(label);
    deepEqual(
      issues.map(({ url: _, ...issue }) => issue),
      ["A", "B", "C", "D", "E"].map((title, index) => ({
        number: numbers[index],
        title,
        body: `Do ${title}.`,
        author: repository.users.writer,
      })),
    );
    for (const { url, number } of issues) match(url, new RegExp(`^https?://.*/${number}$`));
    deepEqual(
      (await forge.issues("one, two")).map(({ title, body }) => [title, body]),
      [["Other", ""]],
    );
    deepEqual([await forge.issues("unknown"), await forge.issues("")], [[], []]);
  },
};
