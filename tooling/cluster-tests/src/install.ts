import { spawnSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DoggedError } from "@dogged/errors";

export const REPOSITORY: string = fileURLToPath(new URL("../../..", import.meta.url));

const VERSION = "1.7.0";

/** Installs Temporal's command line below `.cache` unless it is there, and gives its path. */
export function installTemporal(): string {
  const prefix = join(REPOSITORY, ".cache", `temporal-${VERSION}`);
  const stamp = join(prefix, ".installed");
  if (!existsSync(stamp)) {
    rmSync(prefix, { recursive: true, force: true });
    const args = [
      "create",
      "-y",
      "--quiet",
      "-p",
      prefix,
      "--override-channels",
      "-c",
      "conda-forge",
      `temporalio-cli=${VERSION}`,
    ];
    const { status, error } = spawnSync("micromamba", args, { stdio: ["ignore", 2, 2] });
    if (status !== 0) {
      const message = `Temporal's server could not be installed with micromamba: ${error?.message ?? "see above"}`;
      throw new DoggedError("install-failed", message, { hint: "Put micromamba on the PATH.", cause: error });
    }
    writeFileSync(stamp, "");
  }
  return join(prefix, "bin", "temporal");
}
