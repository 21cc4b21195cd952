// Installs the workspace and runs a turbo task, needing only Node and npm.
// Usage: node tooling/bootstrap.mjs [install | TASK [TURBO FLAGS]]
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const [task, ...flags] = process.argv.slice(2);

/** @type {(path: string) => string} */
const read = (path) => readFileSync(join(root, path), "utf8");

/**
 * Runs the pinned pnpm, and exits if it fails. Set-up writes to stderr, so that stdout is the CLI's alone.
 * @param {string[]} args
 * @param {1 | 2} output
 * @returns {void}
 */
function pnpm(args, output) {
  const { packageManager } = JSON.parse(read("package.json"));
  const { status, error } = spawnSync("npx", ["--yes", "--prefer-offline", packageManager, ...args], {
    cwd: root,
    stdio: ["ignore", output, 2],
    env: { ...process.env, TURBO_TELEMETRY_DISABLED: "1", npm_config_global: "false" },
  });
  if (error) console.error(`Could not run npx (${error.message}). Install Node.js 20.19 or later, with npm.`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * The CLI alone needs only a part of the workspace, and in particular not Temporal's SDK.
 * @param {"cli" | "all"} scope
 * @returns {void}
 */
function install(scope) {
  const stamp = "node_modules/.installed-lockfile";
  const lockfile = createHash("sha256").update(read("pnpm-lock.yaml")).digest("hex");
  const installed = existsSync(join(root, stamp)) && read(stamp);
  if (installed === `${scope} ${lockfile}` || installed === `all ${lockfile}`) return;
  const filters = scope === "cli" ? ["--filter=dogged-monorepo", "--filter=@dogged/cli..."] : [];
  pnpm(["install", "--frozen-lockfile", "--config.confirm-modules-purge=false", ...filters], 2);
  writeFileSync(join(root, stamp), `${scope} ${lockfile}`);
}

/**
 * `npm install -g git+…` prepares its temporary clone with a nested npm that inherits `--global`, and so links the
 * package to that clone. The real install then lands in the clone, and is deleted with it.
 * @returns {void}
 */
function unlinkTemporaryClone() {
  const { npm_config_global: global, npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: nested } = process.env;
  if (global !== "true" || !nested || !prefix) return;
  const entry = join(prefix, "lib", "node_modules", JSON.parse(read("package.json")).name);
  if (!lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink() || realpathSync(entry) !== realpathSync(root))
    return;
  unlinkSync(entry);
  mkdirSync(entry);
}

// pnpm runs `prepare` after its own install, which would start this script again.
const insidePnpm =
  process.env.npm_lifecycle_event === "prepare" && /^pnpm\//.test(process.env.npm_config_user_agent ?? "");

if (!insidePnpm) {
  unlinkTemporaryClone();
  install(task === undefined ? "cli" : "all");
  // Tests spend a part of their time waiting, so more packages run at once than there are cores.
  const concurrency = task === "test" || task === "test:e2e" ? "150%" : "100%";
  if (task === undefined) pnpm(["exec", "turbo", "run", "build", "--filter=@dogged/cli"], 2);
  else if (task !== "install") pnpm(["exec", "turbo", "run", task, `--concurrency=${concurrency}`, ...flags], 1);
}
