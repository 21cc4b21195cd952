import { gitea, inertMarkdown, inertText } from "@dogged/forge";
import { forgeConformance } from "@dogged/forge/testing";
import { until } from "@dogged/testkit";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { callGitea, type GiteaServer, giteaRepository, startGitea } from "../src/index.js";

let server: GiteaServer;
beforeAll(async () => {
  server = await startGitea();
});
afterAll(() => server?.close());

describe.concurrent("a real Gitea", () => {
  for (const { name, run } of forgeConformance({ adapter: gitea, createRepository: () => giteaRepository(server) })) {
    test(name, run);
  }

  test("a member of a team that only reads is never taken for a writer", async () => {
    await callGitea(server, "POST orgs", { username: "acme" });
    const { connection, call } = await giteaRepository(server, { organization: "acme", empty: true });
    const forge = gitea.connect(connection);
    expect([await forge.canWrite("writer"), await forge.canWrite("stranger")]).toEqual([true, false]);

    const units_map = { "repo.code": "read", "repo.pulls": "read" };
    const team = await callGitea(server, "POST orgs/acme/teams", { name: "guests", permission: "read", units_map });
    await callGitea(server, `PUT teams/${team.id}/members/stranger`);
    await call("PUT teams/guests");
    await expect(forge.canWrite("stranger")).rejects.toMatchObject({
      code: "forge-refused",
      hint: expect.stringContaining("administrator"),
    });

    await call("PUT collaborators/dogged", { permission: "admin" });
    expect([await forge.canWrite("writer"), await forge.canWrite("stranger")]).toEqual([true, false]);
  });

  test("a token that may only read cannot push", async () => {
    const { connection, call } = await giteaRepository(server, { empty: true });
    await call("PUT collaborators/dogged", { permission: "read" });
    expect(await gitea.connect(connection).repository()).toMatchObject({ canPush: false });
  });

  test("a failed job of Gitea Actions gives the owner its log, and tells anybody else why not", async () => {
    const { connection, call, push } = await giteaRepository(server);
    const workflow = "on: push\njobs:\n  unit:\n    runs-on: here\n    steps:\n      - run: exit 1\n";
    const commit = await push("main", { ".gitea/workflows/ci.yml": workflow });

    // The test plays the runner, so nothing is run.
    async function runnerCall(method, body, headers = {}) {
      const response = await fetch(`${server.url}/api/actions/runner.v1.RunnerService/${method}`, {
        method: "POST",
        headers: { "content-type": "application/json", ...headers },
        body: JSON.stringify(body),
      });
      expect(response.status).toBe(200);
      return response.json();
    }
    const { token } = await call("POST actions/runners/registration-token");
    const { runner } = await runnerCall("Register", { name: "test", token, labels: ["here"] });
    const identity = { "x-runner-uuid": runner.uuid, "x-runner-token": runner.token };
    const { id } = await until(async () => (await runnerCall("FetchTask", {}, identity)).task);
    const time = new Date().toISOString();
    await runnerCall("UpdateLog", { taskId: id, rows: [{ time, content: "sum is wrong" }], noMore: true }, identity);
    await runnerCall("UpdateTask", { state: { id, result: "RESULT_FAILURE", stoppedAt: time } }, identity);

    const forge = gitea.connect(connection);
    const failed = await until(async () => (await forge.checks(commit)).find(({ state }) => state === "failed"));
    expect(failed.url).toContain(`${server.url}/${connection.repository}/actions/`);
    expect(await forge.checkLog(failed)).toMatch(/^Failing.*owners\.$/s);
    expect(await gitea.connect({ ...connection, token: server.adminToken }).checkLog(failed)).toMatch(/sum is wrong$/);
  });

  test("inert words close no issue when their pull request is merged, and the same words otherwise do", async () => {
    const { connection, call, push, openIssue, merge } = await giteaRepository(server);
    const forge = gitea.connect(connection);
    for (const title of ["Stays", "Goes"]) await openIssue({ title, labels: ["bug"] });
    await push("work", { "a.txt": "a\n" });
    const words = `Fixes #1, closes ${connection.repository}#1 and resolves ${server.url}/${connection.repository}/issues/1`;
    const body = `${inertMarkdown(words)}\n\nCloses #2`;
    await merge(
      (await forge.openPullRequest({ head: "work", base: "main", title: inertText(words), body, draft: false })).number,
    );
    await until(async () => (await call("GET issues/2")).state === "closed");
    expect(await forge.issues("bug")).toMatchObject([{ title: "Stays" }]);
    expect((await call("GET issues/1/timeline")).map(({ type }) => type)).toEqual(["label"]);
  });

  test("inert Markdown renders with no mention, reference, image or HTML, hides no word and leaves what follows alone", async () => {
    const { connection, openIssue } = await giteaRepository(server, { empty: true });
    await openIssue({ title: "One", labels: [] });
    async function render(text) {
      const response = await fetch(`${server.url}/api/v1/repos/${connection.repository}/markup`, {
        method: "POST",
        headers: { authorization: `token ${server.adminToken}`, "content-type": "application/json" },
        body: JSON.stringify({ Mode: "comment", Text: `Before.\n\n${text}\n\n## After` }),
      });
      return response.text();
    }
    const live = [" @writer ", " #1 ", " !1 ", "![a](b.png)", "[[b.png]]", "<kbd>x</kbd>", " &#64;writer "];
    const isLive = /href="[^"]*\/(?:writer|issues\/1|pulls\/1)"|<img|<kbd|language-mermaid/;
    for (const text of live) expect(await render(text)).toMatch(isLive);

    const parts = [
      ...live,
      ..."@#!&<>[]()\\`*_$:1 ",
      "writer",
      "\n",
      "\n",
      "\n\n",
      "\n```",
      "\n~~~",
      "````",
      "\n- ",
      "\n> ",
      "\n  ",
      "mermaid",
      "<!--",
      "-->",
      "\n[a]: ",
      "\n$$",
      "\\[",
    ];
    const words = fc.array(fc.constantFrom(...parts), { maxLength: 10 }).map((list) => list.join(""));
    const property = fc.asyncProperty(words, words, async (start, end) => {
      const html = await render(inertMarkdown(`${start} in sight ${end}`));
      expect(html).not.toMatch(isLive);
      expect(html.replace(/<[^>]*>/g, "")).toContain("in sight");
      expect(html).toMatch(/After<\/h2>/);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
