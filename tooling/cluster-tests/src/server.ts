import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { until } from "@dogged/testkit";
import { installTemporal } from "./install.js";

export interface TemporalServer {
  /** On loopback. */
  readonly address: string;
  /** Kills the server. Its database stays for `restart`. */
  kill(): Promise<void>;
  restart(): Promise<void>;
  close(): Promise<void>;
}

const LOOPBACK = "127.0.0.1";

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, LOOPBACK);
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Starts a development server. Without `keepsData` its database is in memory. */
export async function startServer({ keepsData = false } = {}): Promise<TemporalServer> {
  const program = installTemporal();
  const home = mkdtempSync(join(tmpdir(), "dogged-temporal-"));
  const port = await freePort();
  const address = `${LOOPBACK}:${port}`;
  const env = { HOME: home, TEMPORAL_VERSION_CHECK_DISABLED: "1" };
  const args = [
    ...["server", "start-dev", "--headless", "--ip", LOOPBACK, "--port", String(port), "--log-level", "error"],
    ...["--dynamic-config-value", "frontend.enableServerVersionCheck=false"],
    ...(keepsData ? ["--db-filename", join(home, "temporal.db")] : []),
  ];
  let child: ChildProcess | undefined;

  async function restart(): Promise<void> {
    const server = spawn(program, args, { env, stdio: ["ignore", "ignore", "pipe"] });
    child = server;
    let said = "";
    server.stderr.on("data", (text) => {
      said = (said + text).slice(-2000);
    });
    const probe = ["task-queue", "describe", "--task-queue", "probe", "--address", address];
    await until(async () => {
      if (server.exitCode !== null) throw new Error(`Temporal's server exited: ${said}`);
      const [answer] = await Promise.allSettled([promisify(execFile)(program, probe, { env })]);
      return answer.status === "fulfilled";
    });
  }

  async function kill(): Promise<void> {
    if (child?.kill("SIGKILL")) await once(child, "exit");
  }

  async function close(): Promise<void> {
    await kill();
    rmSync(home, { recursive: true, force: true });
  }

  await restart().catch(async (error: unknown) => {
    await close();
    throw error;
  });
  return { address, kill, restart, close };
}
