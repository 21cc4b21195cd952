import { readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { hasCode } from "@dogged/errors";
import { pathSet } from "@dogged/path-set";
import { namedScripts } from "./named-scripts.js";
import { CONFIG_PATTERNS, type Protection, RUNNER_FILES, TEST_PATTERNS } from "./protection.js";

const LARGEST_SCRIPT = 4 * 1024 * 1024;
/** These can make a package manager run something else in place of a script. */
const PACKAGE_MANAGER_FILES = ["**/.npmrc", "**/.yarnrc", "**/.yarnrc.yml"];

export interface ProtectionRequest {
  readonly root: string;
  readonly checks: readonly string[];
  /** Relative to the root; `.` for the root itself. */
  readonly checkDirectory: string;
  readonly protect: readonly string[];
  readonly allowEdit: readonly string[];
}

function readText(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LARGEST_SCRIPT ? readFileSync(path, "utf8") : undefined;
  } catch (error) {
    // Any word of a command is tried as a path.
    if (hasCode(error, "ENOENT", "ENOTDIR", "ENAMETOOLONG", "EACCES", "ELOOP")) return undefined;
    throw error;
  }
}

/** `include` is what snapshots must cover even where it is ignored. Throws `invalid-pattern`. */
export function planProtection(request: ProtectionRequest): { protection: Protection; include: string[] } {
  const { root, checks, checkDirectory } = request;
  const named = namedScripts(checks, checkDirectory, root, (path) => readText(join(root, path)));
  const literal = (path: string): string => (path.startsWith("!") ? `./${path}` : path);
  const asked = [...pathSet(request.protect).patterns];
  const managers = named.packageScripts ? PACKAGE_MANAGER_FILES : [];
  const protection: Protection = {
    asked,
    scripts: named.files.filter((path) => !path.includes("node_modules/")).map(literal),
    config: [...managers, ...CONFIG_PATTERNS],
    tests: [...TEST_PATTERNS],
    packageScripts: named.packageScripts,
    allowed: [...pathSet(request.allowEdit).patterns],
  };
  const nearChecks = [...RUNNER_FILES, ...managers.map((pattern) => posix.basename(pattern))].flatMap((name) =>
    [...new Set([".", checkDirectory])].map((folder) => posix.join(folder, name)),
  );
  return { protection, include: [...asked, ".dogged", ...named.leading.map(literal), ...nearChecks] };
}
