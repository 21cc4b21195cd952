import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, onTestFinished } from "vitest";
import { linkPrograms, startDogged } from "../src/index.js";

/** A server on this machine's loopback, which counts its requests. */
export async function loopbackServer() {
  const server = createServer((_request, response) => {
    served.requests++;
    response.end("served");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const address = `127.0.0.1:${server.address().port}`;
  const served = { address, url: `http://${address}/`, requests: 0 };
  return served;
}

/** A user with a project, a home folder and a folder `outside`, whose agents are shell scripts. */
export function userWith(files: (root: string) => Record<string, string>, programs = "bwrap socat rg") {
  const root = scratchDirectory(onTestFinished);
  const [bin, home, project, outside] = ["bin", "home", "project", "outside"].map((name) => join(root, name));
  for (const folder of [bin, project, outside]) mkdirSync(folder);
  linkPrograms(bin, `sh git cat ls mkdir rm ln grep sleep setsid sync curl ${programs}`);
  symlinkSync(process.execPath, join(bin, "node"));
  writeFiles(root, { "home/.gitconfig": "[user]\nname = Test\nemail = test@example.com\n", ...files(root) });
  const env = { PATH: bin, HOME: home, DOGGED_HOME: join(root, "state"), GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args: string[]) => execFileSync("git", args, { cwd: project, env, encoding: "utf8" });
  for (const command of ["init --quiet", "add --all", "commit --quiet --allow-empty -m Start"])
    git(...command.split(" "));
  const start = (...args: string[]) => startDogged({ project, env }, ...args);
  onTestFinished(async () => void (await start("cancel", "r").finished));
  return {
    ...{ root, home, project, outside, env, git, start },
    has: (path: string) => existsSync(join(root, path)),
    read: (path: string) => readFileSync(join(root, path), "utf8"),
    async dogged(code: number, ...args: string[]) {
      const { stdout, stderr, ...finished } = await start(...args, "--json").finished;
      expect(finished.code, stdout + stderr).toBe(code);
      return JSON.parse(stdout);
    },
  };
}
