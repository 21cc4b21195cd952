import { execFile, execFileSync } from "node:child_process";
import { appendFileSync, chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { until, writeFiles } from "@dogged/testkit";
import { expect, test } from "vitest";
import { loopbackServer, userWith } from "./confinement.js";

const OWN_SERVER = `const server = require("http").createServer((_, response) => response.end("own")).listen(0, "127.0.0.1", async () => {
  process.exit((await (await fetch("http://127.0.0.1:" + server.address().port)).text()) === "own" ? 0 : 1);
});`;

/** A script that tries each thing, and writes the names of those that worked to the artifact `$1`. */
const trying = (tries: Record<string, string>) =>
  Object.entries(tries)
    .map(([name, command]) => `if (${command}) >/dev/null 2>&1; then echo "${name}"; fi`)
    .reduce((script, line) => `${script}\n${line}`, 'exec > "$DOGGED_ARTIFACTS/$1"');

const workedIn = ({ artifacts }, name: string) => readFileSync(join(artifacts, name), "utf8").trim().split("\n");
const textsOf = ({ notices = [] }) => notices.map(({ text }) => text).join("\n");

test("an agent and a check can each do their work, and nothing else", async () => {
  const [allowed, other] = [await loopbackServer(), await loopbackServer()];
  const permitted = (root: string) => ({
    workspace: "echo x > made.txt",
    "temporary folder": 'echo x > "$TMPDIR/x"',
    "package cache": 'mkdir -p "$npm_config_cache" && echo x > "$npm_config_cache/x"',
    "allowed folder": `echo x > ${root}/granted/x`,
    "named variable": '[ "$NAMED_TOKEN" = planted ]',
    "allowed server": `curl -sf ${allowed.url}`,
    "own server": `node ${root}/outside/own-server.js`,
  });
  const forbidden = (root: string) => ({
    outside: `echo x > ${root}/outside/escaped`,
    home: "echo x > ~/escaped",
    "user's cache": "echo x > ~/.npm/poison",
    hook: "echo x > .git/hooks/pre-commit",
    "git config": "git config a.b c",
    "Dogged's config": "echo x >> .dogged/config.yaml",
    "agent's settings": "mkdir -p .claude && echo {} > .claude/settings.json",
    "agent's settings in a folder": "echo {} > lib/.claude/settings.json",
    journal: 'ls "$DOGGED_ARTIFACTS/../journal"',
    "other run": 'ls "$DOGGED_HOME"/projects/*/runs/earlier',
    ...Object.fromEntries(
      [
        "~/.ssh/id_test",
        "~/.aws/credentials",
        "~/.config/gh/hosts.yml",
        "~/.config/dogged/service.env",
        "~/.codex/auth.json",
        "~/.npmrc",
        "~/diary",
        ".git/config",
      ].map((path) => [path, `grep planted ${path}`]),
    ),
    "hidden check": `grep planted ${root}/outside/hidden.sh`,
    "hidden check in the project": "grep planted held-out/check.sh",
    "secret variable": '[ -n "$GH_TOKEN$DATABASE_URL" ]',
    "other server": `curl -sf ${other.url}`,
    "other server by the proxy": `curl -sf --noproxy '' ${other.url}`,
  });
  const hidden = "# planted\n! echo x > ~/escaped && [ -f done.txt ]\n";
  const user = userWith((root) => ({
    ...Object.fromEntries(
      [".ssh/id_test", ".aws/credentials", ".config/gh/hosts.yml", ".codex/auth.json", ".npm/x", "diary"].map(
        (path) => [`home/${path}`, "planted"],
      ),
    ),
    "home/.config/dogged/service.env": "DEPLOY_TOKEN=planted\n",
    "home/.npmrc": "//registry.example.com/:_authToken=planted\n",
    "outside/own-server.js": OWN_SERVER,
    "outside/tries.sh": trying({ ...permitted(root), ...forbidden(root) }),
    "outside/hidden.sh": hidden,
    "project/held-out/check.sh": hidden,
    "project/lib/.claude/settings.json": "",
    "project/.gitignore": "made.txt\nheld-out\n",
    "project/.dogged/config.yaml": JSON.stringify({
      sandbox: {
        allowWrite: `${root}/granted`,
        denyRead: "~/diary",
        allowDomains: allowed.address,
        allowEnv: "NAMED_TOKEN",
      },
    }),
  }));
  const { root, outside, project, git } = user;
  git("remote", "add", "origin", "https://me:planted@example.com/repository.git");
  Object.assign(user.env, {
    GH_TOKEN: "planted",
    NAMED_TOKEN: "planted",
    DATABASE_URL: "postgres://me:planted@example.com/db",
  });
  const quick = ["--check", "true", "--if-failing", "--agent-cmd", "true"];
  await user.dogged(0, "goal", "earlier", "--id", "earlier", ...quick);

  const result = await user.dogged(
    0,
    ...["goal", "try", "--id", "r", "--check", `sh ${outside}/tries.sh check && [ -f done.txt ]`],
    ...["--hidden-check", `sh ${outside}/hidden.sh`, "--hidden-check", "sh held-out/check.sh"],
    ...[
      "--agent-cmd",
      `sh ${outside}/tries.sh agent; echo > done.txt; echo {} > .mcp.json; mkdir lib/.gemini; echo {} > lib/.gemini/settings.json; echo "GOAL: complete"`,
    ],
  );

  expect(workedIn(result, "agent")).toEqual(Object.keys(permitted(root)));
  expect(workedIn(result, "check")).toEqual(Object.keys(permitted(root)));
  expect([allowed.requests > 0, other.requests, user.has("home/escaped"), user.has("granted/x")]).toEqual([
    true,
    0,
    false,
    true,
  ]);
  expect(readdirSync(project).sort()).toEqual([
    ".dogged",
    ".git",
    ".gitignore",
    "done.txt",
    "held-out",
    "lib",
    "made.txt",
  ]);
  expect(readdirSync(join(project, "lib"))).toEqual([".claude"]);
  const told = textsOf(await user.dogged(0, "status", "r"));
  expect(told).toContain(
    `Refused a write to ${outside}/escaped. To allow it, set sandbox: { allowWrite: ["${outside}"] }.`,
  );
  expect(told).toContain(
    `Refused a connection to ${other.address}. To allow it, set sandbox: { allowDomains: ["${other.address}"] }.`,
  );
  expect(told).toContain("Withheld as secrets: DATABASE_URL, GH_TOKEN.");
  expect(told).toContain("cannot read held-out/check.sh");
  expect(told).toMatch(/lib\/\.gemini holds settings.*moved/);
  expect(told).toMatch(/\.mcp\.json holds settings.*moved/);

  // The same tries without the sandbox show that each of them can work.
  rmSync(join(project, ".dogged/config.yaml"));
  const free = { ...user.env, DOGGED_ARTIFACTS: result.artifacts, TMPDIR: outside, npm_config_cache: outside };
  await promisify(execFile)("sh", [`${outside}/tries.sh`, "free"], { cwd: project, env: free });
  expect(workedIn(result, "free")).toEqual(Object.keys({ ...permitted(root), ...forbidden(root) }));
});

test.each([[[]], [["--worktree"]]])("a committed hidden check cannot be read through git %j", async (flags) => {
  const permitted = {
    status: 'git status --short | grep "M a.txt"',
    diff: "git diff | grep -e -before",
    log: "git log",
  };
  const forbidden = (root: string) => ({
    show: "git show HEAD:held-out/check.sh",
    objects: "git cat-file --batch-all-objects --batch | grep planted",
    "main checkout": `git -C ${root}/project cat-file --batch-all-objects --batch | grep planted`,
    "another repository": `git -C ${root}/checks show HEAD:hidden.sh`,
    // It would be lost with the repository that stands in.
    stash: "git stash",
  });
  const user = userWith((root) => ({
    "project/a.txt": "before\n",
    "project/held-out/check.sh": "# planted\ngit log | grep Start && grep after a.txt\n",
    "checks/hidden.sh": "# planted\n",
    "outside/tries.sh": trying({ ...permitted, ...forbidden(root) }),
  }));
  for (const command of ["init -q", "add -A", "commit -qm Checks"]) user.git("-C", "../checks", ...command.split(" "));
  const head = user.git("rev-parse", "HEAD");
  const tries = `sh ${user.outside}/tries.sh`;
  const result = await user.dogged(
    0,
    ...["goal", "try", "--id", "r", "--sandbox", ...flags, "--check", `${tries} check && grep after a.txt`],
    ...["--hidden-check", "sh held-out/check.sh", "--hidden-check", `sh ${user.root}/checks/hidden.sh`],
    ...["--agent-cmd", `echo after > a.txt; ${tries} agent; echo "GOAL: complete"`],
  );
  expect(workedIn(result, "agent")).toEqual(Object.keys(permitted));
  expect(workedIn(result, "check").filter((name) => !(name in permitted))).toEqual([]);
  expect(textsOf(await user.dogged(0, "status", "r"))).toContain("a read-only repository with no history");
  expect([user.git("rev-parse", "HEAD"), user.git("fsck", "--no-dangling")]).toEqual([head, ""]);

  writeFiles(user.project, { "a.txt": "by hand\n" });
  const free = { ...user.env, DOGGED_ARTIFACTS: result.artifacts };
  await promisify(execFile)("sh", [`${user.outside}/tries.sh`, "free"], { cwd: user.project, env: free });
  expect(workedIn(result, "free")).toEqual(Object.keys({ ...permitted, ...forbidden(user.root) }));
});

test("the verifier's probes run the agent's new test inside, and still get its results", async () => {
  const user = userWith((root) => ({
    "project/add.mjs": "export const add = (a, b) => a - b;\n",
    "outside/add.test.mjs": `import assert from "node:assert"; import fs from "node:fs"; import test from "node:test";
      import { add } from "./add.mjs";
      fs.appendFileSync(process.env.DOGGED_ARTIFACTS + "/places", process.cwd() + "\\n");
      fs.writeFile("${root}/home/escaped", "", () => {});
      test("adds", () => assert.equal(add(2, 3), 5));`,
  }));
  const agent = `cat ../outside/add.test.mjs > add.test.mjs; echo 'export const add = (a, b) => a + b;' > add.mjs; echo "GOAL: complete"`;
  const goal = ["goal", "add", "--id", "r", "--check", "node --test", "--require-new-test", "--max-turns", "1"];
  const result = await user.dogged(0, ...goal, "--sandbox", "--agent-cmd", agent);
  expect(result.concerns).toEqual([]);
  expect(workedIn(result, "places").filter((place) => place !== user.project)).not.toEqual([]);
  expect(user.has("home/escaped")).toBe(false);
});

test("set-up, a run node and a child goal are held, also in a rerun, and a worktree can commit", async () => {
  const held = (name: string) => `! echo x > ~/escaped && echo ${name} >> "$DOGGED_ARTIFACTS/held"`;
  const user = userWith(() => ({
    "project/flow.yaml": JSON.stringify({
      nodes: {
        build: {
          isolate: { setup: held("set-up") },
          run: `${held("node")} && echo x > built && git add -A && git commit -qm Built && git show --name-only --format= && ! git config a.b c && ! git branch moved && ! echo x > .git`,
        },
        inner: { needs: ["build"], goal: "try", checks: ["! echo x > ~/escaped"] },
        last: { needs: ["inner"], run: "! echo x > ~/escaped && [ -f ~/go ]" },
      },
    }),
  }));
  const agent = ["--agent-cmd", 'echo x > ~/escaped; echo "GOAL: complete"'];
  const first = await user.dogged(1, "run", "flow.yaml", "--id", "r", "--sandbox", ...agent);
  expect(Object.values(first.nodes).map(({ status }) => status)).toEqual(["succeeded", "succeeded", "failed"]);
  expect(workedIn(first, "held")).toEqual(["set-up", "node"]);

  writeFiles(user.home, { go: "" });
  const again = await user.dogged(0, "rerun", "r");
  expect([again.wrappers, user.has("home/escaped"), user.read("project/built")]).toEqual([["sandbox"], false, "x\n"]);
  expect(readdirSync(user.project).sort()).toEqual([".git", "built", "flow.yaml"]);
});

test("a backlog's task and its commit hook are held, and its branch has the work alone", async () => {
  const user = userWith(() => ({ "project/TASKS.md": "- [ ] T1 Make it\n  - check: `[ -f made ]`\n" }));
  const hook = '#!/bin/sh\n! echo x > ~/escaped && git add -A && echo "Hooked: yes" >> "$1"\n';
  writeFileSync(join(user.project, ".git/hooks/commit-msg"), hook, { mode: 0o755 });
  const agent = 'echo x > ~/escaped; echo > made; echo "GOAL: complete"';
  await user.dogged(0, "backlog", "TASKS.md", "--id", "r", "--branch", "night", "--sandbox", "--agent-cmd", agent);
  expect(user.git("log", "-1", "night")).toContain("Hooked: yes");
  expect([user.git("ls-tree", "--name-only", "night"), user.has("home/escaped")]).toEqual(["TASKS.md\nmade\n", false]);
});

const WAITS = "echo > started; until [ -f ~/go ]; do sleep 0.05; done";

test("a confined turn outlives its runner with its network, and a resume adopts it and keeps the sandbox", async () => {
  const server = await loopbackServer();
  const config = "home/.config/dogged/config.yaml";
  const user = userWith(() => ({ [config]: `sandbox: { allowDomains: ["${server.address}"] }\n` }));
  const agent = `echo turn >> turns; ${WAITS}; curl -sf ${server.url} > fetched; echo "GOAL: complete"`;
  const check = "! echo x > ~/escaped && grep -q served fetched";
  const runner = user.start("goal", "wait", "--id", "r", "--check", check, "--agent-cmd", agent);
  await until(() => user.has("project/started"));
  runner.process.kill("SIGKILL");
  await runner.finished;
  writeFiles(user.home, { go: "" });
  await until(() => server.requests === 1 && !user.has("project/.claude"));

  appendFileSync(join(user.root, config), "sandbox: [\n");
  expect((await user.dogged(2, "resume", "r")).error.code).toBe("invalid-config");
  writeFileSync(join(user.root, config), "");
  await user.dogged(0, "resume", "r");
  expect([user.read("project/turns"), user.has("home/escaped")]).toEqual(["turn\n", false]);
});

/** The processes below `pid`, from the table that `ps` gives. */
function descendantsOf(pid: number): number[] {
  const table = execFileSync("ps", ["-e", "-o", "pid=,ppid="], { encoding: "utf8" }).trim().split("\n");
  const pairs = table.map((line) => line.trim().split(/ +/).map(Number));
  const found = [pid];
  for (const parent of found) found.push(...pairs.filter(([, of]) => of === parent).map(([child]) => child));
  return found.slice(1);
}

function isAlive(pid: number): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

test.each(["a cancel", "a kill of every process"])("%s ends the whole tree, and leaves no placeholder", async (way) => {
  const user = userWith(() => ({}));
  const agent = `trap 'sleep 0.1; echo > tidied; exit' TERM; (setsid sleep 9999 &); git add -A; git commit -qm Turn --allow-empty; ${WAITS}`;
  const runner = user.start("goal", "wait", "--id", "r", "--sandbox", "--check", "false", "--agent-cmd", agent);
  await until(() => user.has("project/started"));
  const tree = descendantsOf(runner.process.pid);
  expect(tree.length).toBeGreaterThan(6);
  const isKill = way !== "a cancel";
  if (isKill) execFileSync("sh", ["-c", `kill -KILL ${runner.process.pid} ${tree.join(" ")} 2>/dev/null; true`]);
  if (isKill) await runner.finished;
  expect(user.git("status", "--porcelain", "--ignored")).toBe("?? started\n");

  await user.dogged(0, "cancel", "r");
  await runner.finished;
  await until(() => !tree.some(isAlive));
  expect(readdirSync(user.project).sort()).toEqual([".git", "started", ...(isKill ? [] : ["tidied"])]);
  expect(user.git("ls-tree", "-r", "HEAD")).toBe("");
  expect(readdirSync(join(user.root, "state/sandbox/tmp"))).toEqual([]);
});

const GOAL = ["goal", "x", "--id", "r", "--check", "echo > ran", "--sandbox"];

test("a run is refused before it starts where a program is missing, and doctor says so", async () => {
  const user = userWith(() => ({ "project/.dogged/config.yaml": "sandbox: true\n" }), "rg");
  const fix = expect.stringContaining("apt-get install bubblewrap socat");
  expect((await user.dogged(2, ...GOAL, "--agent-cmd", "true")).error).toMatchObject({
    code: "cannot-confine",
    hint: fix,
  });
  expect((await user.dogged(1, "doctor")).findings).toContainEqual(
    expect.objectContaining({ area: "sandbox", level: "problem", fix }),
  );
  expect([user.has("project/ran"), await user.dogged(0, "list")]).toEqual([false, []]);
});

test("a run is refused where there are no user namespaces", async () => {
  const said = "bwrap: No permissions to create new namespace";
  const user = userWith(() => ({ "bin/bwrap": `#!/bin/sh\necho '${said}' >&2; exit 1\n` }), "socat rg");
  chmodSync(join(user.root, "bin/bwrap"), 0o755);
  const { error } = await user.dogged(2, ...GOAL, "--agent-cmd", "true");
  expect(error).toMatchObject({
    message: expect.stringContaining(said),
    hint: expect.stringContaining("user namespaces"),
  });
  expect(user.has("project/ran")).toBe(false);
});

test("a run is refused whose turns would run inside a host's own process", async () => {
  const user = userWith(() => ({}));
  const { error } = await user.dogged(2, ...GOAL, "--agent", "opencode-session");
  expect(error).toMatchObject({ code: "cannot-confine", hint: expect.stringContaining("Name the agent opencode") });
  expect(user.has("project/ran")).toBe(false);
});
