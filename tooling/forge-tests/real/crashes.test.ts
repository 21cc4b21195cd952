import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { gitea } from "@dogged/forge";
import { writeFiles } from "@dogged/testkit";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type GiteaServer, giteaRepository, startGitea } from "../src/index.js";
import { cloneOf, GOAL } from "./project.js";

const KILLER = fileURLToPath(new URL("./killer.mjs", import.meta.url));
const BINARY = fileURLToPath(new URL("../../../apps/cli/dist/dogged.js", import.meta.url));
const GIT = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
const TERMS = ["--id", "r", "--check", ...GOAL.checks, "--agent-cmd", GOAL.agentCmd, "--branch", "fix", "--follow-up"];

/** The events are shared out among this many flows. Each is also killed after every outside effect. */
const FLOWS = 4;

/** A git that kills its caller after it has first moved the branch, here or on the remote, to each commit. */
const KILLING_GIT = `#!/bin/sh
case "$*" in
  *" push "*) point="git push $(${GIT} rev-parse fix)";;
  *" update-ref "*refs/heads/*) point="git update-ref $(${GIT} rev-parse -q --verify fix)";;
  *) exec ${GIT} "$@";;
esac
${GIT} "$@" || exit
grep -qxF "$point" "$STAGE/kills" || { echo "$point" >> "$STAGE/kills"; kill -9 $PPID; }
`;

let server: GiteaServer;
beforeAll(async () => {
  server = await startGitea();
});
afterAll(() => server?.close());

/** Takes a goal to green, resume after resume, and gives the points at which it was killed. */
async function killedFlow({ onTestFinished, signal }, flow: number): Promise<string[]> {
  const repository = await giteaRepository(server);
  const config = { forge: { kind: "gitea" }, plugins: [KILLER] };
  const p = cloneOf(onTestFinished, repository.remote, config, { GITEA_TOKEN: server.token });
  p.git("remote", "set-url", "origin", `${server.url}/${repository.connection.repository}.git`);
  writeFiles(p.home, { "bin/git": KILLING_GIT, "stage/kills": "" });
  chmodSync(join(p.home, "bin/git"), 0o755);
  const env = { ...p.env, PATH: `${join(p.home, "bin")}:${p.env.PATH}`, FLOW: `${flow}`, FLOWS: `${FLOWS}` };
  const kills = () => p.staged("kills").trim().split("\n");
  const post = (state) => repository.postStatus(p.git("rev-parse", "fix"), { name: "ci", state });

  let printed = "";
  while (!printed) {
    const args = p.staged("kills") ? ["resume", "r"] : ["goal", GOAL.objective, ...TERMS];
    const runner = spawn(process.execPath, [BINARY, ...args, "--json"], { cwd: p.root, env, signal });
    const [output, said, [code]] = await Promise.all([text(runner.stdout), text(runner.stderr), once(runner, "exit")]);
    expect(code ?? 0, output + said).toBe(0);
    expect(output + said).not.toContain(server.token);
    printed = output;
    if (kills().at(-1) === "POST pulls") await Promise.all([repository.comment(1, "writer", "More."), post("failed")]);
    if (kills().at(-1) === "POST comments") await post("passed");
  }

  const commit = p.git("rev-parse", "fix");
  const comments = await gitea.connect(repository.connection).comments(1);
  expect(JSON.parse(printed)).toMatchObject({ status: "succeeded", delivery: { commit, rounds: 1 } });
  expect(await repository.call("GET pulls?state=all")).toMatchObject([{ head: { sha: commit } }]);
  expect(comments.map(({ author }) => author)).toEqual(["writer", "dogged"]);
  expect(p.git("log", "--format=%s", "main..fix")).toBe("Answer the failed check ci and 1 comment\nDo the work");
  expect([p.git("show", "fix:work.txt"), p.calls()]).toEqual(["turn 1\nturn 2", 2]);
  expect(kills().filter((point) => /^(git|POST) /.test(point))).toHaveLength(6);
  expect(p.holding(server.token)).toEqual([]);
  return kills();
}

test("a flow that is killed after each event makes no second commit, pull request or reply", async (t) => {
  const flows = await Promise.all(Array.from({ length: FLOWS }, (_, flow) => killedFlow(t, flow)));
  expect(flows.flat().length).toBeGreaterThan(60);
}, 1_200_000);
