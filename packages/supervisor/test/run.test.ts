import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { runReadmeExample, until, writeFiles } from "@dogged/testkit";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { createSupervisor, inspectProcess, outputPaths } from "../src/index.js";
import { HOLD, isAlive, neverStart, rig } from "./rig.js";

const supervisor = createSupervisor();
afterAll(() => supervisor.close());

test("the README's example prints what it promises", async () => {
  const { printed, promised } = await runReadmeExample(new URL("..", import.meta.url));
  expect(printed).toBe(promised);
});

test("records the exit code and both streams, and a second run only collects them", async () => {
  const { directory, sh } = rig();
  expect(await inspectProcess(directory)).toEqual({ state: "absent" });
  const before = Date.now();
  const result = await supervisor.run(directory, sh("printf 'a\\n\\nb'; echo oops >&2; exit 7"));
  expect(result).toMatchObject({ outcome: "exited", exitCode: 7, signal: null });
  expect([before, result.startedAt, result.endedAt, Date.now()]).toSatisfy((times: number[]) =>
    times.every((time, index) => time >= (times[index - 1] ?? 0)),
  );
  expect(readFileSync(outputPaths(directory).stderr, "utf8")).toBe("oops\n");

  const lines: string[] = [];
  const [onAdopt, beforeAct] = [vi.fn(), vi.fn()];
  const options = { onStdoutLine: (line: string) => lines.push(line), onAdopt, beforeAct };
  expect(await supervisor.run(directory, neverStart, options)).toEqual(result);
  expect(lines).toEqual(["a", "", "b"]);
  expect(onAdopt).not.toHaveBeenCalled();
  expect(beforeAct).not.toHaveBeenCalled();
  expect(await inspectProcess(directory)).toEqual({ state: "finished", result });
});

test("reports the signal that a process died of", async () => {
  const { directory, sh } = rig();
  const result = await supervisor.run(directory, sh("kill -9 $$"));
  expect(result).toMatchObject({ outcome: "exited", exitCode: null, signal: "SIGKILL" });
});

test("delivers lines while the process runs", async () => {
  const { cwd, directory, sh } = rig();
  const onStdoutLine = () => writeFiles(cwd, { released: "" });
  expect(await supervisor.run(directory, sh(`echo go; ${HOLD}`), { onStdoutLine })).toMatchObject({ exitCode: 0 });
});

test.each([
  ["cat", "é\n".repeat(500_000)],
  ["cat /dev/stdin", "by name"],
  ["cat", undefined],
])("gives `%s` its input and then the end of it", async (script, stdin) => {
  const { directory, sh } = rig();
  await supervisor.run(directory, sh(script, { stdin }));
  expect(readFileSync(outputPaths(directory).stdout, "utf8") === (stdin ?? "")).toBe(true);
});

test("a process may ignore a large input", async () => {
  const { directory, sh } = rig();
  expect(await supervisor.run(directory, sh("true", { stdin: "x".repeat(2_000_000) }))).toMatchObject({ exitCode: 0 });
});

test("passes exactly the given environment, with PWD set to the working directory", async () => {
  const { cwd, directory } = rig();
  const lines: string[] = [];
  const env = { "odd-name": "a b", UNSET: undefined, PWD: "/elsewhere" };
  const spec = { program: "/usr/bin/env", args: [], cwd, env };
  await supervisor.run(directory, spec, { onStdoutLine: (line) => lines.push(line) });
  expect(lines.sort()).toEqual([`PWD=${cwd}`, "odd-name=a b"]);
});

test.each(["secret-value", "secret-value\0"])("leaves only private files, without the value %j", async (TOKEN) => {
  const { directory, sh } = rig();
  await supervisor.run(directory, sh("true", { env: { ...process.env, TOKEN }, stdin: TOKEN }));
  expect(readdirSync(directory).sort()).toEqual(["process.jsonl", "stderr", "stdout"]);
  for (const name of readdirSync(directory)) {
    expect(readFileSync(join(directory, name), "utf8")).not.toContain("secret-value");
    expect(statSync(join(directory, name)).mode & 0o077).toBe(0);
  }
});

test.each([
  [{ program: "no-such-program" }, /^ENOENT: the program no-such-program/],
  [{ program: "./plain" }, /^EACCES/],
  [{ cwd: "/no/such/directory" }, /^ENOENT: the working directory/],
  [{ args: ["a\0b"] }, /^EINVAL/],
  [{ env: { BIG: "x".repeat(3_000_000) } }, /^E2BIG/],
])("says why a process was not started (%#)", async (change, error) => {
  const { cwd, directory, sh } = rig();
  writeFiles(cwd, { plain: "" });
  const result = await supervisor.run(directory, sh("true", change));
  expect(result).toMatchObject({ outcome: "not-started", exitCode: null, error: expect.stringMatching(error) });
  expect(await supervisor.run(directory, neverStart)).toEqual(result);
});

test.each([
  { timeoutMs: Number.NaN },
  { timeoutMs: -1 },
  { program: "" },
  { args: "ls" },
  { env: null },
  { env: { A: 1 } },
])("refuses the spec %o and claims nothing", async (change) => {
  const { directory, sh } = rig();
  await expect(supervisor.run(directory, sh("true", change as object))).rejects.toMatchObject({
    code: "invalid-process-spec",
    message: expect.stringContaining(Object.keys(change)[0] ?? ""),
  });
  expect(await inspectProcess(directory)).toEqual({ state: "absent" });
});

test.each([2 ** 31, Number.POSITIVE_INFINITY])("a timeout of %d ms does not fire at once", async (timeoutMs) => {
  const { directory, sh } = rig();
  expect(await supervisor.run(directory, sh("sleep 0.05", { timeoutMs }))).toMatchObject({ outcome: "exited" });
});

test("of many simultaneous runs by several supervisors, one starts the process and all get its result", async () => {
  const { directory, sh, read, ...more } = rig();
  const supervisors = [more.supervisor(), more.supervisor(), more.supervisor()];
  const runs = [...supervisors, ...supervisors].map((each) => each.run(directory, sh("echo start >> starts")));
  const results = await Promise.all(runs);
  expect(read("starts")).toBe("start\n");
  for (const result of results) expect(result).toEqual(results[0]);
});

test("one keeper runs many processes at once and keeps them apart", async () => {
  const { cwd, sh, read } = rig();
  const codes = Array.from({ length: 20 }, (_, code) => code);
  const runs = codes.map((code) => supervisor.run(join(cwd, `${code}`), sh(`echo $PPID >> keepers; exit ${code}`)));
  expect((await Promise.all(runs)).map((result) => result.exitCode)).toEqual(codes);
  expect(new Set(read("keepers").trim().split("\n")).size).toBe(1);
});

test("closing lets go of the process, and the keeper exits after it", async () => {
  const { cwd, directory, sh, keeper, ...more } = rig();
  const own = more.supervisor();
  const run = own.run(directory, sh(HOLD));
  const identity = await keeper();
  await own.close();
  await expect(run).rejects.toMatchObject({ code: "supervisor-closed" });
  await expect(own.run(directory, neverStart)).rejects.toMatchObject({ code: "supervisor-closed" });
  expect(await inspectProcess(directory)).toEqual({ state: "running" });
  writeFiles(cwd, { released: "" });
  await until(() => !isAlive(identity));
  expect(await inspectProcess(directory)).toMatchObject({ result: { outcome: "exited", exitCode: 0 } });
});

test("a Node that cannot run the keeper is an error that names the cause", async () => {
  const { cwd, directory, sh, ...more } = rig();
  await expect(more.supervisor({ node: join(cwd, "no-node") }).run(directory, sh("true"))).rejects.toMatchObject({
    code: "keeper-failed",
    message: expect.stringContaining("no-node ENOENT"),
  });
});

test("the caller's NODE_OPTIONS do not reach the keeper", async () => {
  const { directory, sh, ...more } = rig();
  vi.stubEnv("NODE_OPTIONS", "--require=./no-such-loader.js");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await more.supervisor().run(directory, sh("true"))).toMatchObject({ exitCode: 0 });
});

test("a directory that cannot be made is an error, and later runs work", async () => {
  const { cwd, directory, sh, read } = rig();
  const spec = async () => {
    writeFiles(cwd, { blocked: "" });
    return sh("echo ran > ran");
  };
  await expect(supervisor.run(join(cwd, "blocked", "one"), spec)).rejects.toMatchObject({
    code: "process-not-recorded",
  });
  expect(read("ran")).toBe("");
  expect(await supervisor.run(directory, sh("true"))).toMatchObject({ exitCode: 0 });
});

test("removing the directory of a running process does not start it again", async () => {
  const { cwd, directory, sh, read, keeper, processIn, ...more } = rig();
  const run = more.supervisor().run(directory, sh(`echo start >> starts; echo $$ > child; ${HOLD}`));
  const failure = run.catch((error) => error);
  const identity = await keeper();
  await processIn("child");
  rmSync(directory, { recursive: true });
  writeFiles(cwd, { released: "" });
  expect(await failure).toMatchObject({ code: "process-directory-removed" });
  expect(read("starts")).toBe("start\n");
  expect(isAlive(identity)).toBe(true);
});
