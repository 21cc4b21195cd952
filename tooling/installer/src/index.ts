import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DoggedError, hasCode } from "@dogged/errors";

export const REPOSITORY: string = fileURLToPath(new URL("../../..", import.meta.url));

function run(program: string, args: readonly string[], ifMissing: string): void {
  const { status, error } = spawnSync(program, args, { stdio: ["ignore", 2, 2] });
  if (hasCode(error, "ENOENT")) {
    throw new DoggedError("installer-missing", `${program} is not on PATH. ${ifMissing}`, {
      hint: ifMissing,
      cause: error,
    });
  }
  if (status !== 0) {
    throw new DoggedError("install-failed", `${program} ${args.join(" ")} failed.`, {
      hint: "Read its output above, then run the tests again.",
      cause: error,
    });
  }
}

/** Fills `directory` afresh, unless an install of the same `contents` has finished there. */
function once(directory: string, contents: string, install: () => void): void {
  const stamp = join(directory, ".installed");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === contents) return;
  rmSync(directory, { recursive: true, force: true });
  install();
  writeFileSync(stamp, contents);
}

/** Installs npm packages in `directory`, unless they are there. No install script is run. */
export function installPackages(directory: string, dependencies: Record<string, string>, ...more: string[]): void {
  const manifest = JSON.stringify({ private: true, dependencies });
  once(directory, manifest, () => {
    mkdirSync(directory, { recursive: true });
    writeFileSync(join(directory, "package.json"), manifest);
    const flags = ["--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error"];
    run("npm", ["install", "--prefix", directory, ...flags, ...more], "Install Node.js with npm.");
  });
}

/** Installs conda-forge's packages in `directory`, unless they are there. */
export function installPrograms(directory: string, packages: readonly string[], ifMissing: string): void {
  const args = ["create", "-y", "--quiet", "-p", directory, "--override-channels", "-c", "conda-forge", ...packages];
  once(directory, packages.join(" "), () => run("micromamba", args, ifMissing));
}
