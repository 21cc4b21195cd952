import { chmodSync } from "node:fs";
import { join } from "node:path";
import { github } from "@dogged/forge";
import { writeFiles } from "@dogged/testkit";
import { expect, test } from "vitest";
import { GOAL } from "./project.js";
import { createWorld } from "./world.js";

const PR = { ...GOAL, pr: true };

/** Has `gh auth token` run this script, in place of any `gh` of the machine. */
function withGh(w, script: string) {
  writeFiles(w.home, { "bin/gh": `#!/bin/sh\n${script}\n` });
  chmodSync(join(w.home, "bin/gh"), 0o755);
  w.env.PATH = `${join(w.home, "bin")}:${w.env.PATH}`;
}

test("a missing or wrong token, the default branch and a missing remote are found before any call", async (t) => {
  const w = await createWorld(t, { env: () => ({}) });
  withGh(w, "exit 1");
  const refusal = (more = {}) => w.call("goal", { ...PR, ...more }).catch((error) => error);
  expect(await refusal()).toMatchObject({ code: "missing-token", hint: expect.stringContaining("gh auth login") });
  w.env.GH_TOKEN = "expired-token";
  expect(await refusal()).toMatchObject({ code: "forge-unauthorized" });
  w.env.GH_TOKEN = w.forge.connection.token;
  w.git("switch", "-q", "-c", "elsewhere");
  expect(await refusal({ branch: "main" })).toMatchObject({ code: "invalid-branch" });
  w.git("remote", "remove", "origin");
  expect(await refusal()).toMatchObject({ code: "missing-remote" });
  expect(w.calls()).toBe(0);
});

test("the pull request gives the evidence, with secrets masked and the agent's words inert", async (t) => {
  const w = await createWorld(t, { env: () => ({ DEPLOY_PASSWORD: "hunter2-hunter2" }) });
  const { token } = w.forge.connection;
  withGh(w, `echo ${token}`);
  w.script({ 1: 'echo done > work.txt; echo "Thanks @writer, this closes #7 with $DEPLOY_PASSWORD."' });
  w.forge.failNext("lost-reply", /^POST .*pulls$/);

  const view = await w.call("goal", PR);

  const delivery = { commit: w.remote("rev-parse", "fix"), pullRequest: expect.stringMatching(/\/1$/) };
  expect(view).toMatchObject({ status: "succeeded", delivery });
  expect(w.forge.issues).toMatchObject([{ title: "Do the work", pull: { base: "main", draft: false } }]);
  const [{ body }] = w.forge.issues;
  for (const part of ["Thanks @", "[redacted]", "`work.txt` (+1 −0)", "`test -s work.txt`", "1 agent call"])
    expect(body).toContain(part);
  expect(body).not.toMatch(/@writer|#7|hunter2/);
  expect(w.holding(token)).toEqual([]);
});

test("work with concerns is a draft, and a check that was configured later is no evidence for it", async (t) => {
  const w = await createWorld(t);
  const file = join(w.stage, "flow.json");
  writeFiles(w.stage, { "flow.json": JSON.stringify({ nodes: { work: { prompt: "work", role: "implementer" } } }) });
  await w.call("run", { file, id: "r", agentCmd: GOAL.agentCmd, branch: "fix" });
  w.configure({ forge: w.forge.settings, checks: ["test -e never"] });

  expect(await w.call("ship", { id: "r", pr: true })).toMatchObject({ status: "succeeded" });

  expect(w.forge.issues).toMatchObject([
    { pull: { draft: true }, body: expect.stringMatching(/^#+ Concerns.*unverified/s) },
  ]);
  expect(w.forge.issues[0].body).not.toContain("test -e never");
});

test("an unreachable forge leaves the branch, and a resume opens the pull request", async (t) => {
  const w = await createWorld(t);
  for (let tries = 0; tries < 3; tries++) w.forge.failNext("unavailable", /^POST .*pulls$/);
  const stopped = await w.call("goal", PR);
  expect(stopped).toMatchObject({
    status: "blocked",
    reason: "forge-unreachable",
    hint: expect.stringMatching(/dogged resume r$/),
  });
  expect([w.git("rev-parse", "fix"), w.forge.issues]).toEqual([stopped.delivery.commit, []]);

  expect(await w.call("resume", { id: "r" })).toMatchObject({
    status: "succeeded",
    delivery: { commit: stopped.delivery.commit },
  });
  expect([w.forge.issues.length, w.calls()]).toEqual([1, 1]);
});

test("an address that an agent has changed is used only after the run has stopped over it", async (t) => {
  const w = await createWorld(t);
  const other = join(w.stage, "other.git");
  w.git("init", "-q", "--bare", other);
  w.script({ 1: `git remote set-url origin ${other}; echo "GOAL: blocked May I go on?"; exit` });
  expect(await w.call("goal", PR)).toMatchObject({ status: "blocked" });
  expect(await w.call("resume", { id: "r" })).toMatchObject({ status: "blocked", reason: "remote-changed" });
  expect(w.git("-C", other, "for-each-ref")).toBe("");
  w.git("remote", "set-url", "origin", w.forge.remote);
  expect(await w.call("resume", { id: "r" })).toMatchObject({ status: "succeeded" });
});

test("a plugin brings its own forge, whose token reaches no agent or hook", async (t) => {
  const forge = {
    kind: "acme",
    tokenVariables: ["ACME"],
    findToken: async (_, env) => env.ACME,
    connect: github.connect,
  };
  const w = await createWorld(t, {
    plugins: [{ name: "acme", provides: { forges: [forge] } }],
    config: { forge: { kind: "acme" } },
    env: ({ connection }) => ({ ACME: connection.token }),
  });
  for (const name of ["pre-commit", "pre-push"]) {
    writeFiles(w.root, { [`.git/hooks/${name}`]: '#!/bin/sh\nenv >> "$STAGE/hook-env"\n' });
    chmodSync(join(w.root, ".git/hooks", name), 0o755);
  }
  expect(await w.call("goal", PR)).toMatchObject({ status: "succeeded" });
  expect([w.forge.issues.length, w.holding(w.forge.connection.token)]).toEqual([1, []]);
  expect(w.staged("hook-env")).toContain("STAGE=");
  expect(w.warnings).toContainEqual(expect.stringContaining("pre-push hook will not run"));
});
