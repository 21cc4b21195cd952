import { type ChildProcess, execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, copyFileSync, mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { until } from "@dogged/testkit";
import { installPrograms, REPOSITORY } from "dogged-test-installer";
import { OWNER, USERS } from "./git.js";

/** Plain data, which a global set-up can hand to its tests. */
export interface GiteaAccess {
  readonly url: string;
  /** Of `owner`, who administers the server. */
  readonly adminToken: string;
  /** Of `dogged`, with only the scopes that the adapter asks for. */
  readonly token: string;
}

export interface GiteaServer extends GiteaAccess {
  /** Kills the server. Its data and its port stay for `restart`. */
  kill(): Promise<void>;
  restart(): Promise<void>;
  close(): Promise<void>;
}

const LOOPBACK = "127.0.0.1";
const NOBODY = 65534;

/** Installs Gitea below `.cache` unless it is there, and gives its path. It uses this machine's git. */
export function installGitea(): string {
  const prefix = join(REPOSITORY, ".cache", "gitea");
  installPrograms(prefix, ["--no-deps", "gitea=1.25.5"], "Install micromamba, which fetches Gitea from conda-forge.");
  return join(prefix, "bin", "gitea");
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, LOOPBACK);
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

const settings = (home: string, port: number, pageSize: number): string => `
WORK_PATH = ${home}
[server]
HTTP_ADDR = ${LOOPBACK}
HTTP_PORT = ${port}
ROOT_URL = http://${LOOPBACK}:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[oauth2]
ENABLED = false
[api]
MAX_RESPONSE_ITEMS = ${pageSize}
DEFAULT_PAGING_NUM = ${pageSize}
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`;

/** One request to Gitea's API. With `as`, the administrator acts as that user. */
export async function callGitea<T>(
  { url, adminToken }: Omit<GiteaAccess, "token">,
  request: string,
  body?: object,
  as?: string,
): Promise<T> {
  const [method, path] = request.split(" ");
  const headers = { authorization: `token ${adminToken}`, "content-type": "application/json", ...(as && { sudo: as }) };
  const response = await fetch(`${url}/api/v1/${path}`, { method, headers, body: body && JSON.stringify(body) });
  const text = await response.text();
  if (!response.ok)
    throw Object.assign(new Error(`${request} gave ${response.status}: ${text}`), { code: `http-${response.status}` });
  return text ? JSON.parse(text) : (undefined as T);
}

/** Starts a real Gitea on loopback, with the users `owner`, `dogged`, `writer`, `reader` and `stranger`. */
export async function startGitea({ pageSize = 2 } = {}): Promise<GiteaServer> {
  let program = installGitea();
  const home = mkdtempSync(join(tmpdir(), "dogged-gitea-"));
  const port = await freePort();
  const url = `http://${LOOPBACK}:${port}`;
  const config = join(home, "app.ini");
  writeFileSync(config, settings(home, port, pageSize));
  // Gitea does not run as root, and another user may not be able to reach the checkout.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) {
    copyFileSync(program, join(home, "gitea"));
    program = join(home, "gitea");
    for (const path of [home, config]) chownSync(path, user.uid, user.gid);
  }
  const options = {
    ...user,
    cwd: home,
    env: { HOME: home, PATH: process.env.PATH, USER: "gitea", GITEA_WORK_DIR: home },
  };
  const run = async (...args: string[]): Promise<string> =>
    (await promisify(execFile)(program, ["--config", config, ...args], options)).stdout;
  let child: ChildProcess | undefined;

  async function restart(): Promise<void> {
    const server = spawn(program, ["--config", config, "web"], { ...options, stdio: ["ignore", "pipe", "pipe"] });
    child = server;
    let said = "";
    for (const output of [server.stdout, server.stderr]) {
      output.on("data", (text) => {
        said = (said + text).slice(-2000);
      });
    }
    await until(async () => {
      if (server.exitCode !== null) throw new Error(`Gitea exited: ${said}`);
      const [answer] = await Promise.allSettled([fetch(`${url}/api/v1/version`).then((reply) => reply.json())]);
      return answer.status === "fulfilled";
    });
  }

  async function kill(): Promise<void> {
    if (child?.kill("SIGKILL")) await once(child, "exit");
  }

  async function close(): Promise<void> {
    await kill();
    await rm(home, { recursive: true, force: true, maxRetries: 5 });
  }

  async function tokenOf(name: string, password: string, scopes: readonly string[]): Promise<string> {
    const headers = { authorization: `Basic ${btoa(`${name}:${password}`)}`, "content-type": "application/json" };
    const body = JSON.stringify({ name: "tests", scopes });
    const response = await fetch(`${url}/api/v1/users/${name}/tokens`, { method: "POST", headers, body });
    if (!response.ok) throw new Error(`Gitea made no token for ${name}: ${await response.text()}`);
    return ((await response.json()) as { sha1: string }).sha1;
  }

  try {
    const password = randomUUID();
    await run("migrate");
    await run(
      "admin",
      "user",
      "create",
      "--admin",
      "--username",
      OWNER,
      "--password",
      password,
      "--email",
      "owner@example.com",
    );
    await restart();
    const adminToken = await tokenOf(OWNER, password, ["all"]);
    for (const username of Object.values(USERS)) {
      const account = { username, password, email: `${username}@example.com`, must_change_password: false };
      await callGitea({ url, adminToken }, "POST admin/users", account);
    }
    const token = await tokenOf(USERS.self, password, ["write:repository", "write:issue", "read:user"]);
    return { url, adminToken, token, kill, restart, close };
  } catch (error) {
    await close();
    throw error;
  }
}
