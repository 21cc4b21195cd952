import { github } from "@dogged/forge";
import { beforeAll, expect, test } from "vitest";
import { githubStandIn } from "../src/index.js";
import { githubCases } from "../test/github-cases.js";
import { loadDescription } from "./openapi.js";

let problemsOf: ReturnType<typeof loadDescription>;
beforeAll(() => {
  problemsOf = loadDescription();
});

githubCases((exchanges) => expect([...new Set(exchanges.flatMap(problemsOf))]).toEqual([]));

test("the check against the description finds a wrong path, parameter, request, status and reply", async ({
  onTestFinished,
}) => {
  const standIn = await githubStandIn(onTestFinished);
  await github.connect(standIn.connection).comment(await standIn.openIssue({ title: "A", labels: [] }), "Hello.");
  const [good] = standIn.exchanges;
  expect(problemsOf(good)).toEqual([]);
  for (const [change, problem] of [
    [{ route: "POST /repos/{owner}/{repo}/remarks" }, "no such operation"],
    [{ url: new URL("?limit=5", good.url) }, "limit is no parameter"],
    [{ body: { body: "Hello.", draft: true } }, "additional properties"],
    [{ answer: { ...good.answer, status: 200 } }, "never gives 200"],
    [{ answer: { status: 201, body: { ...good.answer.body, user: {} } } }, "required property 'login'"],
  ]) {
    expect(problemsOf({ ...good, ...change })).toEqual([expect.stringContaining(problem)]);
  }
});
