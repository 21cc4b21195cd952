import { once } from "node:events";
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { gunzipSync, gzipSync } from "node:zlib";
import { builtInDrivers } from "@dogged/agents";
import { projectPaths, readSnapshots, runPaths } from "@dogged/core";
import { systemClock } from "@dogged/system";
import { type OnFinished, scratchDirectory, until, writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { glanceAtHeadlines, openDogged } from "../src/index.js";

const DAY = 86_400_000;
const DONE = 'echo "GOAL: complete"';

async function open(onFinished: OnFinished, files: Record<string, string> = {}, more = {}) {
  const [cwd, home] = [scratchDirectory(onFinished), scratchDirectory(onFinished)];
  writeFiles(cwd, files);
  // `doctor` asks each agent for its version, so stand-ins hide those of this machine.
  const bin = scratchDirectory(onFinished);
  for (const { name } of builtInDrivers) writeFileSync(join(bin, name), "#!/bin/sh\necho 9.0.0\n", { mode: 0o755 });
  const env = { PATH: `${bin}:${process.env.PATH}`, HOME: home, DOGGED_HOME: join(home, "state"), ...more };
  const warnings: string[] = [];
  const at = (days: number) => {
    const clock = {
      now: () => systemClock.now() + days * DAY,
      sleep: (ms: number, options = {}) => systemClock.sleep(Math.min(ms, 20), options),
    };
    return openDogged({ cwd, env, clock, onWarning: (text) => warnings.push(text) });
  };
  const dogged = await at(0);
  const goal = (id: string, agentCmd: string, rest = {}) =>
    dogged.goal({ id, objective: "work", checks: [`test -e ${id}.txt`], agentCmd, ...rest });
  const finish = (id: string, rest = {}) => goal(id, `echo "made by ${id}" > ${id}.txt; ${DONE}`, rest);
  return {
    dogged,
    at,
    cwd,
    home,
    warnings,
    goal,
    finish,
    paths: (id: string) => runPaths(dogged.runtime.host.project, id),
  };
}

describe.concurrent("gc", () => {
  test("removes old runs and their snapshots, and keeps what is young or can be resumed", async ({
    onTestFinished,
  }) => {
    const { dogged, at, goal, finish } = await open(onTestFinished);
    await finish("old");
    const { to: oldTree = "" } = await dogged.diff({ id: "old" });
    await goal("stuck", 'rm old.txt; echo new > new.txt; echo "GOAL: blocked why"');
    await dogged.rewind({ id: "stuck", step: "1" });
    await goal("gone", `echo only-here > gone.txt; ${DONE}`);
    const { to: goneTree = "" } = await dogged.diff({ id: "gone" });
    expect((await dogged.gc({})).removed).toEqual([]);
    const later = await at(31);
    expect((await later.gc({ dryRun: true })).removed).toEqual(["gone", "old"]);
    expect(await dogged.list({})).toHaveLength(3);
    expect(await later.gc({})).toMatchObject({
      removed: ["gone", "old"],
      kept: [{ id: "stuck" }],
      snapshotsPruned: true,
    });
    const snapshots = await readSnapshots(dogged.runtime.host, "stuck");
    expect([await snapshots.has(goneTree), await snapshots.has(oldTree)]).toEqual([false, true]);
    expect((await dogged.diff({ id: "stuck" })).patch).toContain("-made by old");
    expect((await finish("next")).status).toBe("succeeded");
    expect((await dogged.diff({ id: "next" })).patch).toContain("+made by next");
    expect((await later.gc({ unfinished: true })).removed).toEqual(["next", "stuck"]);
  });

  test("leaves no lease or mark of a removed run, whose id can be used again", async ({ onTestFinished }) => {
    const flow = "args: { apiToken: {} }\nnodes:\n  a: { run: 'false' }\n";
    const { dogged, at, goal, finish } = await open(onTestFinished, { "w.yaml": flow });
    await dogged.run({ file: "w.yaml", id: "first", args: { apiToken: "correct-horse-battery" } });
    await dogged.rerun({ parent: "first", id: "second", requestId: "once" });
    await goal("stuck", 'echo "GOAL: blocked why"');
    const { directory } = dogged.runtime.host.project;
    const counts = () =>
      ["leases", "secret-args", "rerun-requests"].map((name) => readdirSync(join(directory, name)).length);
    expect(counts()).not.toContain(0);
    const later = await at(31);
    await later.gc({});
    expect(counts()).toEqual([1, 0, 0]);
    await later.gc({ unfinished: true });
    expect(counts()).toEqual([0, 0, 0]);
    expect((await finish("stuck")).status).toBe("succeeded");
  });

  test("never removes a live run, nor prunes beside it", async ({ onTestFinished }) => {
    const { dogged, at, goal, cwd } = await open(onTestFinished);
    const running = goal("live", `touch started; while [ ! -e live.txt ]; do sleep 0.05; done; ${DONE}`);
    await until(() => existsSync(join(cwd, "started")));
    expect(await (await at(99)).gc({ unfinished: true })).toMatchObject({ removed: [], snapshotsPruned: false });
    writeFiles(cwd, { "live.txt": "" });
    expect((await running).status).toBe("succeeded");
    expect(await dogged.list({})).toHaveLength(1);
  });

  test("keeps unmerged work, and removes a worktree that holds none", async ({ onTestFinished }) => {
    const { dogged, at, goal, finish } = await open(onTestFinished, { "a.txt": "a" });
    const worked = await finish("worked", { worktree: true });
    const idle = await goal("idle", 'echo "GOAL: blocked why"', { worktree: true });
    await dogged.cancel({ id: "idle" });
    const fixes = (await dogged.doctor({})).findings.filter(({ area }) => area === "worktrees").map(({ fix }) => fix);
    expect(fixes.sort()).toEqual(["dogged apply idle", "dogged apply worked"]);
    const later = await at(31);
    const reason = expect.stringContaining("unmerged work");
    expect(await later.gc({})).toMatchObject({
      removed: ["idle"],
      removedWorktrees: [idle.worktree],
      kept: [{ id: "worked", reason }],
    });
    expect([existsSync(String(idle.worktree)), existsSync(String(worked.worktree))]).toEqual([false, true]);
    expect((await dogged.apply({ id: "worked" })).applied).toEqual([{ path: "worked.txt", kind: "added" }]);
    expect((await later.gc({})).removed).toEqual(["worked"]);
  });

  test("keeps the ancestors of a run that stays", async ({ onTestFinished }) => {
    const { dogged, at } = await open(onTestFinished, { "w.yaml": "nodes:\n  a: { run: 'false' }\n" });
    await dogged.run({ file: "w.yaml", id: "first" });
    await (await at(20)).rerun({ parent: "first", id: "second" });
    expect(await (await at(31)).gc({})).toMatchObject({
      removed: [],
      kept: [{ id: "first", reason: "second is a rerun of it" }],
    });
    expect((await (await at(60)).gc({})).removed).toEqual(["second", "first"]);
  });
});

describe.concurrent("doctor", () => {
  test("has a fix that removes a spent worktree; one deleted by hand jams nothing", async ({ onTestFinished }) => {
    const { dogged, goal, finish } = await open(onTestFinished, { "a.txt": "a" });
    const { worktree } = await finish("lost", { worktree: true });
    rmSync(String(worktree), { recursive: true });
    for (const attempt of [() => dogged.apply({ id: "lost" }), () => dogged.verify({ id: "lost" })]) {
      await expect(attempt()).rejects.toMatchObject({ code: "no-worktree", hint: "dogged diff lost" });
    }
    expect((await dogged.status({ id: "lost" })).openSteps).toEqual([]);
    expect((await dogged.diff({ id: "lost" })).patch).toContain("+made by lost");
    await goal("idle", 'echo "GOAL: blocked why"', { worktree: true });
    await dogged.cancel({ id: "idle" });
    const found = async () => (await dogged.doctor({})).findings.filter(({ area }) => area === "worktrees");
    expect(await found()).toMatchObject([{ fix: "dogged apply idle" }]);
    await dogged.apply({ id: "idle" });
    expect(await found()).toMatchObject([{ level: "ok" }]);
  });

  test("notes a snapshot store to which much has been added", async ({ onTestFinished }) => {
    const { dogged, finish } = await open(onTestFinished);
    await finish("g");
    const objects = join(projectPaths(dogged.runtime.host.project).snapshots, "objects");
    // A file with a hole takes no room.
    writeFiles(objects, { [`00/${"0".repeat(38)}`]: "" });
    truncateSync(join(objects, "00", "0".repeat(38)), 120e6);
    const found = async () => (await dogged.doctor({})).findings.filter(({ area }) => area === "snapshots");
    expect(await found()).toMatchObject([{ level: "note", message: expect.stringContaining("120 MB") }]);
    expect((await dogged.gc({})).freedBytes).toBeGreaterThan(119e6);
    expect(await found()).toMatchObject([{ level: "ok" }]);
  });

  test("names a damaged journal, a broken config and their fixes", async ({ onTestFinished }) => {
    const { dogged, at, finish, paths, cwd } = await open(onTestFinished);
    await finish("g");
    expect((await dogged.doctor({})).ok).toBe(true);
    const segment = join(paths("g").journal, "00000001.jsonl");
    writeFileSync(segment, readFileSync(segment, "utf8").replace("goal.turn-started", "goal.turn-sTarted"));
    writeFiles(cwd, { ".dogged/config.yaml": "agnet: pi" });
    const { ok, findings } = await (await at(0)).doctor({});
    expect([ok, findings.filter(({ level }) => level === "problem")]).toMatchObject([
      false,
      [
        { area: "config", message: expect.stringContaining('"agent"'), fix: expect.stringContaining("config.yaml") },
        {
          area: "journals",
          message: expect.stringMatching(/Run g: .*byte \d+/),
          fix: expect.stringContaining("dogged clear g"),
        },
      ],
    ]);
  });
});

describe.concurrent("export and import", () => {
  test("carry a background runner's warnings in the logs, and need a folder that exists", async ({
    onTestFinished,
  }) => {
    const { dogged, finish, paths } = await open(onTestFinished);
    const { createdAt } = await finish("g");
    writeFileSync(paths("g").runnerLog, `${createdAt} Early,\nin two lines.\n2999-01-01T00:00:00.000Z Late.\n`);
    await expect(dogged.export({ id: "g", output: "no/g.gz" })).rejects.toMatchObject({ code: "invalid-input" });
    const { file } = await dogged.export({ id: "g" });
    await dogged.clear({ id: "g" });
    await dogged.import({ file });
    const texts: string[] = [];
    for await (const { text } of dogged.logs({ id: "g" })) texts.push(text);
    expect(texts.filter((text) => /^(warning|succeeded):/.test(text))).toEqual([
      "warning: Early,\nin two lines.",
      expect.stringMatching(/^succeeded/),
      "warning: Late.",
    ]);
  });

  const SECRET = "correct-horse-battery-staple";

  async function exported(onFinished: OnFinished) {
    const from = await open(onFinished, {}, { API_TOKEN: SECRET });
    const notes = 'echo "$API_TOKEN" > "$DOGGED_ARTIFACTS/notes.md"; printf "\\0" > "$DOGGED_ARTIFACTS/raw.bin"';
    await from.goal("g", `${notes}; echo "using $API_TOKEN" | tee g.txt; ${DONE}`, { objective: "long ".repeat(5000) });
    symlinkSync(join(from.cwd, "g.txt"), join(from.paths("g").artifacts, "link"));
    const { file, leftOut } = await from.dogged.export({ id: "g" });
    return { file, leftOut, text: gunzipSync(readFileSync(file)).toString(), to: await open(onFinished) };
  }

  test("moves a run without its secrets, to be read and never run", async ({ onTestFinished }) => {
    const { file, leftOut, text, to } = await exported(onTestFinished);
    expect(text).not.toContain(SECRET);
    expect(leftOut).toEqual(["g/artifacts/link", "g/artifacts/raw.bin"]);
    const view = await to.dogged.import({ file });
    expect(view).toMatchObject({ id: "g", status: "succeeded", turns: 1, imported: true, workspace: to.cwd });
    expect(readFileSync(String(view.receipt), "utf8")).toContain("test -e g.txt");
    expect(readdirSync(view.artifacts).sort()).toEqual(["changes.patch", "notes.md"]);
    const said: string[] = [];
    for await (const entry of to.dogged.logs({ id: "g" })) said.push(entry.text);
    expect(said.join("")).toContain("using ");
    for (const act of [to.dogged.verify, to.dogged.cancel, to.dogged.diff]) {
      await expect(act({ id: "g" })).rejects.toMatchObject({ code: "imported-run" });
    }
    await expect(to.dogged.import({ file })).rejects.toMatchObject({ code: "run-exists" });
    await to.dogged.clear({ id: "g" });
    expect([await to.dogged.list({}), to.warnings]).toEqual([[], []]);
  });

  test("refuses a bad archive, and leaves nothing of it", async ({ onTestFinished }) => {
    const { text, to } = await exported(onTestFinished);
    const gigabyte = Buffer.concat(Array(1024).fill(gzipSync(`${" ".repeat(2 ** 20 - 1)}\n`)));
    const cases: [string | Buffer, string][] = [
      [text.replace('"artifacts/notes.md"', '"artifacts/../../../escaped"'), "invalid-archive"],
      [text.replace('"artifacts/notes.md"', JSON.stringify(join(to.cwd, "escaped"))), "invalid-archive"],
      [text.replace('"artifacts/notes.md"', '"inbox/a.request"'), "invalid-archive"],
      [text.replaceAll('{"run":"g"', '{"run":"g+/../../x"'), "invalid-archive"],
      [text.replace('"id":"g"', '"id":"../g"'), "invalid-id"],
      [text.replace('{"end":true}\n', ""), "invalid-archive"],
      [text.replace('"format":1', '"format":2'), "newer-format"],
      [Buffer.from("not gzip"), "invalid-archive"],
      [gigabyte, "archive-too-large"],
    ];
    for (const [content, code] of cases) {
      writeFileSync(join(to.home, "bad.gz"), typeof content === "string" ? gzipSync(content) : content);
      await expect(to.dogged.import({ file: join(to.home, "bad.gz") })).rejects.toMatchObject({ code });
    }
    expect([readdirSync(projectPaths(to.dogged.runtime.host.project).runs), readdirSync(to.cwd)]).toEqual([[], []]);
  });

  test("an imported workflow cannot be rerun, nor make its report read this machine's files", async ({
    onTestFinished,
  }) => {
    const from = await open(onTestFinished, {
      "w.yaml": "nodes:\n  a: { prompt: hello }\n  b: { needs: a, run: 'false' }\n",
    });
    await from.dogged.run({ file: "w.yaml", id: "w", agentCmd: "echo answered" });
    const text = gunzipSync(readFileSync((await from.dogged.export({ id: "w" })).file)).toString();
    const to = await open(onTestFinished, { "private.txt": "for nobody" });
    writeFileSync(
      join(to.home, "w.gz"),
      gzipSync(text.replaceAll(/"prompt":"\$DOGGED_RUNS[^"]*"/g, `"prompt":"${to.cwd}/private.txt"`)),
    );
    await to.dogged.import({ file: join(to.home, "w.gz") });
    const report = JSON.stringify(await to.dogged.report({ id: "w" }));
    expect(report).toMatch(/private.txt is not a file of this project's runs.*answered/);
    expect(report).not.toContain("for nobody");
    await expect(to.dogged.resume({ id: "w" })).rejects.toMatchObject({ code: "imported-run" });
    await expect(to.dogged.rerun({ parent: "w" })).rejects.toMatchObject({ code: "imported-run" });
  });
});

function pathWith(onFinished: OnFinished, programs: string) {
  const bin = scratchDirectory(onFinished);
  for (const name of programs.split(" ")) writeFileSync(join(bin, name), "", { mode: 0o755 });
  return bin;
}

describe.concurrent("init", () => {
  const script = (test: string, more = {}) => JSON.stringify({ scripts: { test }, ...more });

  test.for<[Record<string, string>, string, string]>([
    [
      { "package.json": script("x", { packageManager: "bun@1.3.6" }), "pnpm-lock.yaml": "" },
      "bun pnpm",
      "bun run test",
    ],
    [
      { "package.json": script("x"), "yarn.lock": "", "package-lock.json": "", ".gitignore": "yarn.lock" },
      "npm yarn",
      "npm test",
    ],
    [{ "package.json": '{ "exports": { "test": "./t.js" } }', "go.mod": "" }, "npm go", "go test ./..."],
    [{ "package.json": script("react-scripts test") }, "npm", "CI=true npm test"],
    [{ Gemfile: "", Rakefile: "Rake::TestTask.new(:test) do |t|\r\nend" }, "bundle", "bundle exec rake test"],
    [{ "composer.json": JSON.stringify({ scripts: { test: ["@phpunit"] } }) }, "composer", "composer test"],
    [{ "composer.json": "{}", "phpunit.xml.dist": "" }, "php composer", "vendor/bin/phpunit"],
    [{ "Package.swift": "" }, "swift", "swift test"],
    [{ "App.sln": "" }, "dotnet", "dotnet test"],
    [{ "My App.sln": "", "App.csproj": "" }, "dotnet", "dotnet test 'My App.sln'"],
    [{ "deno.jsonc": '// ours\n{ "tasks": { "test": "deno test" } }' }, "deno", "deno task test"],
    [{ "tox.ini": "commands = pytest" }, "pytest", "pytest"],
    [
      { "tox.ini": "", "tests/test_a.py": "class A(TestCase): pass" },
      "python3",
      "python3 -m unittest discover -s tests",
    ],
    [{ "uv.lock": "", "pytest.ini": "", "src/a/__init__.py": "" }, "pytest", "PYTHONPATH=src pytest"],
    [{ "a.py": "", "tests/unit/test_a.py": "def test_a(): pass" }, "pytest", "PYTHONPATH=. pytest"],
    [{ "pytest.ini": "", "test_a.py": "class A(TestCase): pass" }, "python3", "python3 -m unittest discover"],
    [{ "package.json": "{}", "a.test.js": 'import "node:test";' }, "node", "node --test"],
  ])("finds a command that can run in %j", async ([files, programs, check], { onTestFinished }) => {
    const { dogged, at } = await open(onTestFinished, files, { PATH: pathWith(onTestFinished, programs) });
    expect(await dogged.init({})).toMatchObject({ check, question: undefined });
    expect((await at(0)).config.checks).toEqual([check]);
  });

  test.for<[Record<string, string>, RegExp]>([
    [{ "tox.ini": "" }, /^`tox` needs tox.*Which command/],
    [{ "test_a.py": "class A(TestCase): pass\ndef test_b(): pass" }, /^`pytest` needs pytest/],
    [{ "Cargo.toml": "", Makefile: "test:\n" }, /needs cargo/],
    [{ "package.json": script("jest --watchAll") }, /^Which command/],
  ])("asks, and writes no check, for %j", async ([files, question], { onTestFinished }) => {
    const { dogged, at } = await open(onTestFinished, files, { PATH: pathWith(onTestFinished, "make npm python3") });
    expect((await dogged.init({})).question).toMatch(question);
    expect((await at(0)).config.checks).toBeUndefined();
  });

  test.for<[Record<string, string>, string | undefined]>([
    [{ "package.json": '\uFEFF{ "scripts": { "test": "vitest" } }', "pnpm-lock.yaml": "" }, "pnpm test"],
    [
      { "package.json": '{ "scripts": { "test": "echo \\"Error: no test specified\\"" } }', Makefile: "test:\n" },
      "make test",
    ],
    [{ "pytest.ini": "", "poetry.lock": "" }, "poetry run pytest"],
    [{ "pytest.ini": "", ".venv/bin/pytest": "" }, ".venv/bin/python -m pytest"],
    [{}, undefined],
  ])("writes a valid config for %j, once", async ([files, check], { onTestFinished }) => {
    const { dogged, at } = await open(onTestFinished, files, { PATH: pathWith(onTestFinished, "pnpm make poetry") });
    if (".venv/bin/pytest" in files) chmodSync(join(dogged.cwd, ".venv/bin/pytest"), 0o755);
    expect((await dogged.init({})).created).toHaveLength(5);
    const { config, configError } = await at(0);
    expect([configError, config.checks]).toEqual([undefined, check && [check]]);
    expect((await dogged.init({})).created).toEqual([]);
  });

  test.for<[Record<string, string>, string | undefined]>([
    [{ "package.json": "{}", "package-lock.json": "", Gemfile: "" }, "npm ci && bundle install"],
    [{ "go.mod": "" }, undefined],
  ])("writes the worktree's set-up for %j, and says so", async ([files, setup], { onTestFinished }) => {
    const { dogged, at } = await open(onTestFinished, files, { PATH: "" });
    const result = await dogged.init({});
    expect([result.setup, result.wroteConfig]).toEqual([setup, true]);
    const { config, configError } = await at(0);
    expect([configError, config.worktree?.setup]).toEqual([undefined, setup]);
    expect((await dogged.init({})).wroteConfig).toBe(false);
  });
});

describe.concurrent("notifications", () => {
  test("go to a command and a webhook, with retries, as text", async ({ onTestFinished }) => {
    const bodies: unknown[] = [];
    const server = createServer(async (request, response) => {
      bodies.push(await json(request));
      response.writeHead(bodies.length < 3 ? 503 : 200).end();
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    const config =
      'notify:\n  - command: echo "$DOGGED_NOTIFY_TEXT" >> "$HOME/told"\n  - { webhook: $HOOK, on: blocked }\n';
    const hook = { HOOK: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
    const { goal, dogged, home, warnings } = await open(onTestFinished, { ".dogged/config.yaml": config }, hook);
    await goal("g", "echo 'GOAL: blocked $(touch pwned)'");
    await dogged.cancel({ id: "g" });
    expect(readFileSync(join(home, "told"), "utf8")).toMatch(
      /^g blocked: work\n.*\$\(touch pwned\)\n.*\ng cancelled: work\n$/,
    );
    expect(bodies).toEqual(
      Array(3).fill(expect.objectContaining({ id: "g", status: "blocked", reason: "agent-blocked" })),
    );
    expect(warnings).toEqual([]);
  });

  test("sign in with a webhook's password, and never quote its URL", async ({ onTestFinished }) => {
    const seen: unknown[] = [];
    const server = createServer((request, response) => {
      seen.push([request.url, request.headers.authorization]);
      response.end();
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    const { port } = server.address() as AddressInfo;
    const files = { ".dogged/config.yaml": "notify: [{ webhook: $GOOD }, { webhook: $BAD }]" };
    const hooks = { GOOD: `http://me:p%40ss@127.0.0.1:${port}/in`, BAD: "http://127.0.0.1:port/private" };
    const { finish, warnings } = await open(onTestFinished, files, hooks);
    await finish("g");
    expect(seen).toEqual([["/in", `Basic ${btoa("me:p@ss")}`]]);
    expect(warnings).toEqual(["The notification webhook failed three times: $BAD does not hold an http or https URL."]);
  });

  test("announce an approval once, while other nodes still work", async ({ onTestFinished }) => {
    const { dogged, home } = await open(onTestFinished, {
      ".dogged/config.yaml": 'notify:\n  - command: echo "$DOGGED_NOTIFY_TEXT" >> "$HOME/told"',
      "w.yaml": `nodes:\n  ask: { approval: Ship it? }\n  slow: { run: 'until [ -e "$HOME/told" ]; do sleep 0.02; done', timeout: 10m }`,
    });
    expect((await dogged.run({ file: "w.yaml", id: "w" })).nodes).toMatchObject({ slow: { status: "succeeded" } });
    expect(readFileSync(join(home, "told"), "utf8")).toMatch(/^w awaiting-approval: w\nask: Ship it\?\n[^\n]*\n$/);
  });

  test("cannot fail a run", async ({ onTestFinished }) => {
    const { finish, warnings } = await open(onTestFinished, { ".dogged/config.yaml": "notify: { command: exit 9 }" });
    expect((await finish("g")).status).toBe("succeeded");
    expect(warnings).toEqual(["The notification command failed three times: it exited with code 9."]);
  });
});

test("a list of many runs is still true after one moves on, and keeps nothing of one that is removed", async ({
  onTestFinished,
}) => {
  const { dogged } = await open(onTestFinished, { "w.yaml": "nodes:\n  ask: { approval: Go? }" });
  const ids = Array.from({ length: 50 }, (_, index) => `r${index}`);
  await Promise.all(ids.map((id) => dogged.run({ file: "w.yaml", id })));
  const gathered = join(dogged.runtime.host.project.directory, "headlines.json");
  const before = await dogged.list({});
  const place = { cwd: dogged.cwd, env: dogged.options.env };
  expect(before).toMatchObject(await glanceAtHeadlines(place));
  expect(readFileSync(gathered, "utf8")).toContain('"r7"');
  expect(before).toMatchObject(await glanceAtHeadlines(place));
  await dogged.cancel({ id: "r7" });
  expect((await glanceAtHeadlines(place)).find(({ id }) => id === "r7")?.status).toBe("cancelled");
  expect((await dogged.list({})).find(({ id }) => id === "r7")?.status).toBe("cancelled");
  await dogged.clear({ id: "r7" });
  expect([(await dogged.list({})).length, existsSync(gathered)]).toEqual([49, false]);
});
