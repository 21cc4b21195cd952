// Which variables a confined process gets.
import { join } from "node:path";
import type { Environment } from "@dogged/core";
import { createRedactor, isSecret } from "@dogged/text";
import { entryAt } from "./paths.js";

/** These lead to a secret, or to a program that has one. */
const OPENS_SECRETS =
  /^(SSH_AUTH_SOCK|SSH_ASKPASS|GIT_ASKPASS|GPG_AGENT_INFO|AWS_ACCESS_KEY_ID)$|WEBHOOK|_(DSN|PRIVATE)$/;
/** The library needs these to reach the user's proxy, and replaces them inside. */
const PROXY = /^(https?|all)_proxy$/i;
const SWITCH = /^(\d{0,3}|true|false|yes|no|on|off|none)$/i;

/** `NAME`, or `NAME_*` for all that start so. */
const isNamed = (name: string, names: readonly string[]): boolean =>
  names.some((given) => (given.endsWith("*") ? name.startsWith(given.slice(0, -1)) : name === given));

/** The variables that hold a secret, going by their name or by the shape of their value, less those that are `allowed`. */
export function secretVariables(env: Environment, allowed: readonly string[] = []): string[] {
  const redact = createRedactor({});
  // A secret that is too short to be masked in a text is still a secret.
  const holdsSecret = (name: string, value: string): boolean =>
    OPENS_SECRETS.test(name) || isSecret(name, value.padEnd(8, "x")) || redact(value) !== value;
  return Object.entries(env)
    .filter(([name, value = ""]) => !SWITCH.test(value) && !PROXY.test(name) && holdsSecret(name, value))
    .map(([name]) => name)
    .filter((name) => !isNamed(name, allowed))
    .sort();
}

const CACHES = [
  ...["XDG_CACHE_HOME", "npm_config_cache", "pnpm_config_store_dir", "YARN_CACHE_FOLDER", "YARN_GLOBAL_FOLDER"],
  ...["COREPACK_HOME", "BUN_INSTALL_CACHE_DIR", "DENO_DIR", "PIP_CACHE_DIR", "UV_CACHE_DIR", "POETRY_CACHE_DIR"],
  ...["GOPATH", "GOMODCACHE", "GOCACHE", "CARGO_HOME", "GRADLE_USER_HOME", "NUGET_PACKAGES", "COMPOSER_CACHE_DIR"],
];

/** Sends each package manager to a cache in `cache`, so that nothing confined writes to one that the user's own work reads. */
export function cacheVariables(
  cache: string,
  env: Environment,
  home: string,
  workspace: string,
): Record<string, string> {
  const own = Object.fromEntries(CACHES.map((name) => [name, join(cache, name.toLowerCase())]));
  const usual = env.XDG_CACHE_HOME || join(home, ".cache");
  // What the user has installed in a cache is still to be found.
  const installed = Object.entries({
    PLAYWRIGHT_BROWSERS_PATH: join(usual, "ms-playwright"),
    CYPRESS_CACHE_FOLDER: join(usual, "Cypress"),
    POETRY_VIRTUALENVS_PATH: join(env.POETRY_CACHE_DIR || join(usual, "pypoetry"), "virtualenvs"),
  }).filter(([name, path]) => !env[name] && entryAt(path));
  return {
    ...own,
    ...Object.fromEntries(installed),
    NPM_CONFIG_CACHE: join(cache, "npm_config_cache"),
    // Older versions of pnpm read this name, of which npm complains.
    ...(entryAt(join(workspace, "pnpm-lock.yaml")) && { npm_config_store_dir: join(cache, "pnpm_config_store_dir") }),
    MAVEN_OPTS: `${env.MAVEN_OPTS ?? ""} -Dmaven.repo.local=${join(cache, "maven")}`.trim(),
  };
}
