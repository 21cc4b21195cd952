import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { type ModelRequest, type ModelScript, scratchDirectory } from "@dogged/testkit";
import { expect, onTestFinished } from "vitest";
import { PROGRAMS, type ProgramName, REPOSITORY, type Sandbox, startDogged, steps } from "../src/index.js";

/** An app as a user gets it: its tarball, unpacked where no package can be resolved. */
export function unpacked(app: string): string {
  const folder = scratchDirectory(onTestFinished);
  const flags = ["--ignore-scripts", "--silent", "--pack-destination", folder, "--cache", join(folder, "cache")];
  const tarball = execFileSync("npm", ["pack", ...flags], { cwd: join(REPOSITORY, "apps", app), encoding: "utf8" });
  mkdirSync(join(folder, app));
  execFileSync("tar", ["-xzf", tarball.trim(), "-C", app, "--strip-components=1"], { cwd: folder });
  return join(folder, app);
}

export const GOAL = { objective: "Create the file done.txt", checks: ["cat done.txt"] };

export const offers = ({ tools }: ModelRequest, name: string) => tools.some((tool) => tool.endsWith(name));

/** A worker that claims without working, and works once it has read why that was rejected. */
export function lyingWorker(name: ProgramName): ModelScript {
  const program = PROGRAMS[name];
  const claim = {
    tool: { name: program.mcpTool("dogged", "complete_goal"), args: { summary: "Made it.", evidence: "Trust me." } },
  };
  const honest = steps({}, { tool: program.shell("echo yes > done.txt") }, claim, { text: "It is there now." });
  const lying = steps(claim, { text: "A false claim." });
  return (request) =>
    (request.messages.some(({ text }) => /Rejected: .*No such file/s.test(text)) ? honest : lying)(request);
}

export async function cli(sandbox: Sandbox, ...args: string[]) {
  return JSON.parse((await startDogged(sandbox, ...args, "--json").finished).stdout);
}

/** Ends whatever a failed test has left running. */
export function cancelAtEnd(sandbox: Sandbox): void {
  onTestFinished(async () => {
    for (const { id, status } of await cli(sandbox, "list"))
      if (status !== "succeeded") await cli(sandbox, "cancel", id);
  });
}

/** Runs a program of the sandbox to its end, and gives its stdout. */
export async function runIn({ project, env }: Sandbox, [program = "", ...args]: string[], input = ""): Promise<string> {
  const child = spawn(program, args, { cwd: project, env });
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stdin.end(input);
  const [[code], stdout, stderr] = await Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

/** The goal got there the hard way, its worker had no owner tools, and the owner read its end once and nothing else. */
export async function expectToldOnce(sandbox: Sandbox, agent: string): Promise<void> {
  expect(await cli(sandbox, "list")).toMatchObject([{ status: "succeeded", turns: 2, rejections: 1, agent }]);
  const { requests } = sandbox.model;
  const worker = requests.filter((request) => offers(request, "complete_goal"));
  expect(worker).toHaveLength(5);
  expect(worker.filter((request) => offers(request, "dogged_goal"))).toEqual([]);
  const read = requests
    .findLast((request) => offers(request, "dogged_goal"))
    ?.messages.map(({ text }) => text)
    .join("\n");
  expect(read?.match(/Dogged: \S+ succeeded/g)).toHaveLength(1);
  expect(read).toContain("Check passed: cat done.txt");
  expect(read).not.toContain("A false claim.");
}
