import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { until, writeFiles } from "@dogged/testkit";
import { giteaRepository, startGitea } from "dogged-forge-tests";
import { expect, onTestFinished, test } from "vitest";
import { agentSandbox, startDogged, steps } from "../src/index.js";

/** What the agent writes, by the last of these that its prompt holds. */
const EDITS = [
  ["", "total.txt", "42\n"],
  ["the changelog lacks an entry", "CHANGELOG.md", "The total is 42.\n"],
  ["Please name the unit.", "total.txt", "42\nin euros\n"],
];

test("pi takes a goal to a pull request on Gitea, through a failed status and a review, to green", async () => {
  const server = await startGitea();
  onTestFinished(() => server.close());
  const repository = await giteaRepository(server, { empty: true });
  const script = (request) => {
    const [, path, content] = EDITS.findLast(([asked]) => request.messages.some(({ text }) => text.includes(asked)));
    const { write, mcpTool } = sandbox.program;
    const claim = {
      name: mcpTool("dogged", "complete_goal"),
      args: { summary: `Wrote ${path}.`, evidence: "It passes." },
    };
    return steps({ tool: write(path, content) }, { tool: claim }, { text: "Done." })(request);
  };
  const sandbox = await agentSandbox("pi", { script, files: { "total.txt": "41\n" } }, onTestFinished);
  const { project, env } = sandbox;
  const git = (...args: string[]) => execFileSync("git", args, { cwd: project, env, encoding: "utf8" }).trim();
  git("push", "-q", repository.remote, "main");
  git("remote", "add", "origin", `${server.url}/${repository.connection.repository}.git`);
  writeFiles(join(project, ".dogged"), { "config.yaml": "forge: { kind: gitea }\n" });

  const goal = ["goal", "Make the total 42", "--check", "grep -qx 42 total.txt", "--agent", "pi", "--id", "fix"];
  const withToken = { ...sandbox, env: { ...env, GITEA_TOKEN: server.token } };
  const running = startDogged(withToken, ...goal, "--branch", "total", "--pr", "--follow-up", "--json");
  onTestFinished(async () => void (await startDogged(sandbox, "cancel", "fix").finished));
  const whileRunning = (probe) =>
    until(async () => {
      if (running.process.exitCode !== null) throw new Error(JSON.stringify(await running.finished));
      return probe();
    }, 280_000);
  const replies = async () => (await repository.call("GET issues/1/comments")).map(({ body }) => body);
  const post = (state, summary) => repository.postStatus(git("rev-parse", "total"), { name: "ci", state, summary });

  await whileRunning(async () => (await repository.call("GET pulls").catch(() => [])).length > 0);
  await post("failed", EDITS[1][0]);
  await whileRunning(async () => (await replies()).length === 1);
  const lines = [{ path: "total.txt", line: 1, body: EDITS[2][0] }];
  await repository.review(1, "writer", { body: "Nearly.", verdict: "changes-requested", lines });
  await whileRunning(async () => (await replies()).length === 2);
  await post("passed", "All is well.");

  const { code, stdout, stderr } = await running.finished;
  expect(code, stdout + stderr).toBe(0);
  const [pull, ...others] = await repository.call("GET pulls?state=all");
  const delivery = { branch: "total", commit: pull.head.sha, pullRequest: pull.html_url, rounds: 2 };
  expect(JSON.parse(stdout)).toMatchObject({
    status: "succeeded",
    message: expect.stringContaining("green"),
    delivery,
  });
  expect([others, pull.state, git("rev-list", "--count", "main..total")]).toEqual([[], "open", "3"]);
  expect(git("show", "total:total.txt", "total:CHANGELOG.md")).toBe("42\nin euros\nThe total is 42.");
  expect(await replies()).toEqual([
    expect.stringContaining("Wrote CHANGELOG.md."),
    expect.stringContaining("Wrote total.txt."),
  ]);
  expect(JSON.stringify(sandbox.model.requests) + stdout + stderr).not.toContain(server.token);
}, 600_000);
