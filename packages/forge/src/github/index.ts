import { execFile } from "node:child_process";
import { firstToken } from "../common.js";
import type { Environment, ForgeAdapter } from "../types.js";
import { connect, isHosted } from "./connect.js";

const VARIABLES = ["GH_TOKEN", "GITHUB_TOKEN"];
const SERVER_VARIABLES = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", ...VARIABLES];

/** Undefined when `gh` is not installed, or not logged in to that host. */
function askGh(host: string, env: Environment): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(
      "gh",
      ["auth", "token", "--hostname", host],
      { env: { PATH: "", ...env }, timeout: 60_000 },
      (error, stdout) => resolve(error ? undefined : stdout.trim() || undefined),
    );
  });
}

/** GitHub and GitHub Enterprise. */
export const github: ForgeAdapter = {
  kind: "github",
  hosts: ["github.com"],
  tokenVariables: SERVER_VARIABLES,
  async findToken({ url }, env): Promise<string | undefined> {
    const web = new URL(url);
    return firstToken(env, isHosted(web) ? VARIABLES : SERVER_VARIABLES) ?? askGh(web.host, env);
  },
  connect,
};
