import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { until } from "@dogged/testkit";
import { onTestFinished } from "vitest";
import { REPOSITORY, type Sandbox } from "../src/index.js";

/** Packs the plugin and unpacks it in `directory`, where it has no `node_modules` to lean on. Gives its folder. */
export function unpackPlugin(directory: string): string {
  mkdirSync(directory, { recursive: true });
  const app = join(REPOSITORY, "apps", "opencode");
  execFileSync("npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", directory], { cwd: app });
  execFileSync("tar", ["-xzf", String(readdirSync(directory)[0])], { cwd: directory });
  return join(directory, "package");
}

export function configure({ home }: Sandbox, plugin: string, options: object, more: object = {}): void {
  const path = join(home, ".config", "opencode", "opencode.json");
  const config = { ...JSON.parse(readFileSync(path, "utf8")), ...more };
  writeFileSync(path, JSON.stringify({ ...config, plugin: [[pathToFileURL(plugin).href, options]] }));
}

/** `opencode serve` on loopback, behind a password, with the sandbox's project open. */
export async function serve({ program, project, env }: Sandbox) {
  const password = randomUUID();
  const server = spawn(program.executable, ["serve", "--hostname", "127.0.0.1", "--port", "0"], {
    cwd: project,
    env: { ...env, OPENCODE_SERVER_PASSWORD: password },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  const kill = async () => {
    server.kill("SIGKILL");
    await exited;
  };
  onTestFinished(kill);
  let output = "";
  server.stdout.on("data", (chunk) => {
    output += chunk;
  });
  const url = await until(() => /listening on (http:\S+)\s/.exec(output)?.[1]);
  const headers = { authorization: `Basic ${btoa(`opencode:${password}`)}`, "content-type": "application/json" };

  /** A GET, or a POST of `body`. */
  async function call(path: string, body?: object) {
    const init = body ? { method: "POST", body: JSON.stringify(body) } : {};
    const response = await fetch(`${url}${path}?directory=${encodeURIComponent(project)}`, { ...init, headers });
    const text = await response.text();
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${text}`);
    return text && JSON.parse(text);
  }
  // Plugins load at the first request.
  await call("/session");
  return { call, kill };
}

export type Server = Awaited<ReturnType<typeof serve>>;
