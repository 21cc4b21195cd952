import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Scenario } from "./scenario.js";

const MAIN = fileURLToPath(new URL("./full-disk-main.js", import.meta.url));
const MOUNT_AND_RUN = 'mount -t tmpfs -o size=16m none "$4" && exec "$@"';

/** A real full disk needs no privilege on Linux: a user namespace may mount a small one. */
const scenario: Scenario = async (directory) => {
  const mount = join(directory, "disk");
  mkdirSync(mount);
  const args = [
    "--map-root-user",
    "--mount",
    "sh",
    "-c",
    MOUNT_AND_RUN,
    "sh",
    process.execPath,
    MAIN,
    directory,
    mount,
  ];
  const { status, stdout, error } = spawnSync("unshare", args, {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (status === 0) return JSON.parse(stdout);
  const trial = `full disks: unshare ${error?.message ?? `exited with ${status}`}`;
  return [{ fault: "losses on a full disk", trial, trials: 0, violations: 0 }];
};

export default scenario;
