import { execFile, spawn } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { type ModelRequest, until, writeFiles } from "@dogged/testkit";
import { giteaRepository, startGitea } from "dogged-forge-tests";
import { expect, onTestFinished, test } from "vitest";
import { blocksIn } from "../../repo-tests/test/documents.js";
import { agentSandbox, linkPrograms, REPOSITORY, type Sandbox, startDogged } from "../src/index.js";

const testFile = (name: string) => `require("node:test")("${name}", () => require("../${name}.js"));\n`;
const build = (name: string) => `echo > ${name}.js; echo '${testFile(name)}' > test/${name}.test.js`;

/** The shell command with which the model does a task. With none, it asks. */
const WORK: Record<string, (said: string) => string | undefined> = {
  T1: () => build("parse"),
  T2: () => build("import"),
  T3: (said) => (said.includes("Round half up") ? build("round") : undefined),
};

/** A project on Gitea that has the page's task list, with pi as its agent. */
async function readerOf(page: string) {
  const server = await startGitea();
  onTestFinished(() => server.close());
  function script({ messages }: ModelRequest) {
    if (messages.at(-1)?.role === "tool") return { text: "Done.\nGOAL: complete" };
    const said = messages.flatMap(({ role, text }) => (role === "user" ? [text] : [])).join("\n");
    const command = WORK[/It is (T\d), number/.exec(said)?.[1] ?? ""](said);
    return command ? { tool: machine.program.shell(command) } : { text: "GOAL: blocked Which way do halves go?" };
  }
  const files = { "shop.js": "", "test/shop.test.js": testFile("shop") };
  const machine: Sandbox = await agentSandbox("pi", { script, files }, onTestFinished);
  onTestFinished(async () => void (await startDogged(machine, "cancel", "last").finished));
  linkPrograms(machine.env.PATH, "bwrap socat rg");
  symlinkSync(join(REPOSITORY, "apps/cli/dist/dogged.js"), join(machine.env.PATH, "dogged"));
  const place = { cwd: machine.project, env: { ...machine.env, GITEA_TOKEN: server.token } };
  const sh = async (commands: string) => {
    const { stdout } = await promisify(execFile)("sh", ["-ec", commands], place).catch((cause) => {
      throw new Error(`${cause}${cause.stdout}`, { cause });
    });
    return stdout;
  };
  /** Runs a command that serves a page, and gives the page at the address that it prints. */
  async function serve(command: string) {
    const child = spawn("sh", ["-ec", `exec ${command}`], place);
    onTestFinished(() => void child.kill());
    let printed = "";
    child.stdout.on("data", (text) => {
      printed += text;
    });
    const address = () => /http:\/\/127\.0\.0\.1:\d+\S*(?=\s)/.exec(printed)?.[0];
    await until(() => address() !== undefined || child.exitCode !== null, 240_000);
    return (await fetch(address() ?? printed)).text();
  }
  const repository = await giteaRepository(server, { empty: true });
  await sh(`git push --quiet ${repository.remote} main
    git remote add origin ${server.url}/${repository.connection.repository}.git; dogged init`);
  writeFiles(machine.home, { ".config/dogged/config.yaml": "forge: { kind: gitea }\n" });
  writeFiles(machine.project, { "tasks.md": blocksIn(page, "markdown")[0] });
  /** The subjects of the commits of the only pull request, which must hold the branch as it is here. */
  async function pullRequest() {
    const [pull, ...others] = await repository.call("GET pulls?state=all");
    expect([others, pull.head.sha]).toEqual([[], (await sh("git rev-parse dogged/tasks")).trim()]);
    return (await sh("git log --reverse --format=%s main..dogged/tasks")).trim().split("\n");
  }
  return { sh, serve, pullRequest, heard: () => JSON.stringify(machine.model.requests) };
}

test("the guide to a night's backlog leads from a list to a pull request, as it is written", async () => {
  const page = "docs/guides/nightly-backlog.md";
  const { sh, serve, pullRequest, heard } = await readerOf(page);
  // The first block installs the sandbox, which this suite has already.
  const [, doctor, preview, evening, digest, answer, review, ship, ...others] = blocksIn(page, "sh");
  expect(others).toEqual([]);
  expect(await sh(doctor)).toMatch(/^ok +sandbox (?!.*refused)/m);
  expect(await sh(preview)).toContain("Round the totals");
  await sh(`${evening}dogged wait night || test $? = 3`);
  expect(heard()).toContain("run in a sandbox");
  const morning = await sh(digest);
  expect(morning).toContain("Which way do halves go?");
  expect(morning).toMatch(/dogged .*send night .*--task T3/);
  expect(await sh(answer)).toContain("3 of 3 tasks done");
  expect(await serve(review)).toContain("<title>");
  await sh(ship);
  expect(await pullRequest()).toHaveLength(3);
}, 900_000);
