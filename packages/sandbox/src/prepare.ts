// Turns a launch into one that starts it inside the sandbox.
import { randomBytes } from "node:crypto";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Environment, Host, LaunchDetails, ProcessLaunch, SandboxNeeds } from "@dogged/core";
import { ifPresent } from "@dogged/system";
import { fileRules } from "./file-rules.js";
import { hideHistory } from "./history.js";
import { filesIn, type Job } from "./job.js";
import { findPrograms } from "./machine.js";
import { listeningPorts, loopbackPorts, registries, withLoopbackNames } from "./network.js";
import { entryAt, realPath, textAt, unique } from "./paths.js";
import { repositoryOf } from "./repository.js";
import type { Settings } from "./settings.js";
import { startScript } from "./start-script.js";
import { cacheVariables, secretVariables } from "./variables.js";

export type Details = Pick<LaunchDetails, "workspace" | "folders" | "hidden" | "directory" | "ownVariables" | "agent"> &
  Partial<Pick<LaunchDetails, "tell">>;

/** These make a program load other code, so what runs outside the sandbox does not get the launch's. */
const LOADS_CODE =
  /^(LD_\w+|DYLD_\w+|NODE_(OPTIONS|PATH|V8_COVERAGE|COMPILE_CACHE)|BASH_ENV|ENV|OPENSSL_CONF|GCONV_PATH|RIPGREP_CONFIG_PATH|PATH)$/;
/** A socket's path has room for about a hundred bytes. */
const LONGEST_SOCKET_FOLDER = 40;
const REPLACED_HISTORY =
  "Git has a copy of a hidden check, so the agent and the other checks get a read-only repository with no history, and cannot commit. Hidden checks are best kept outside the project.";
const OWN_LOOPBACK = "localhost,127.0.0.1,::1,0.0.0.0";

export const stateOf = ({ project }: Host): string => join(realPath(project.home), "sandbox");

const without = (env: Environment, isLeft: (name: string) => boolean): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !isLeft(name)));

/** Cargo keeps its settings in the folder of its cache. */
function makeCache(cache: string, variables: Environment, env: Environment, home: string): void {
  const { CARGO_HOME: cargo = cache } = variables;
  const usual = join(env.CARGO_HOME || join(home, ".cargo"), "config.toml");
  mkdirSync(cache, { recursive: true, mode: 0o700 });
  if (entryAt(cargo) || !entryAt(usual)) return;
  mkdirSync(cargo, { recursive: true });
  ifPresent(() => symlinkSync(usual, join(cargo, "config.toml")), "EEXIST");
}

function needsOfAll({ registry, env }: Host, workspace: string): Promise<SandboxNeeds[]> {
  const ask = ({ name, sandboxNeeds }: Host["registry"]["drivers"][number]): Promise<SandboxNeeds> | SandboxNeeds =>
    sandboxNeeds ? (registry.driver(name).sandboxNeeds?.({ name, driver: name }, env, workspace) ?? {}) : {};
  return Promise.all(registry.drivers.map(ask));
}

/** Writes the job and its script into the launch's own folder. `needs` are those of its agent, if it is one. */
export async function prepare(
  launch: ProcessLaunch,
  details: Details,
  { host, settings, needs }: { host: Host; settings: Settings; needs: SandboxNeeds },
): Promise<ProcessLaunch> {
  const { directory, ownVariables } = details;
  const workspace = realPath(details.workspace);
  const home = host.env.HOME || homedir();
  const programs = findPrograms(host, details.folders.write);
  const files = filesIn(directory);
  const gitEnv = { ...without(host.env, (name) => /^GIT_(?!CONFIG)/.test(name)), PATH: programs.path };
  const [repository, allNeeds] = await Promise.all([repositoryOf(workspace, gitEnv), needsOfAll(host, workspace)]);
  const history = await hideHistory(details.hidden, repository.checkout, realPath(files.git), gitEnv);
  if (history.head) details.tell?.(REPLACED_HISTORY);

  const state = stateOf(host);
  const name = randomBytes(6).toString("hex");
  const [temporary, cache] = [join(state, "tmp", name), join(realPath(host.project.directory), "sandbox-cache")];
  const sockets = join(tmpdir().length > LONGEST_SOCKET_FOLDER ? "/tmp" : tmpdir(), `dogged-sandbox-${name}`);
  const caches = without(cacheVariables(cache, launch.env, home, workspace), (key) => ownVariables.includes(key));
  makeCache(cache, caches, host.env, home);
  const homes: [string, ...string[]] = [home, ...unique([homedir()]).filter((other) => other !== home)];
  const facts = { details, host, settings, homes, needs, allNeeds, repository, history, scratch: [temporary, cache] };
  const { guards, nested, links, ...rules } = fileRules(facts);

  const hosts = [...(needs.hosts ?? []), ...registries(host.env, home), ...settings.allowDomains];
  const ports = loopbackPorts(hosts, () => listeningPorts(textAt("/proc/net/tcp") + textAt("/proc/net/tcp6")));
  const network = { allowedDomains: withLoopbackNames(hosts), deniedDomains: [], allowLocalBinding: true };
  const inherited = without(launch.env, (key) => launch.env[key] !== host.env[key]);
  const withheld = secretVariables(inherited, [...(needs.keys ?? []), ...settings.allowEnv, ...ownVariables]);
  const env = without(launch.env, (key) => withheld.includes(key));

  const variables = {
    ...{ PATH: undefined, ...without(env, (key) => !LOADS_CODE.test(key)), ...caches },
    ...{ TMPDIR: temporary, TMP: temporary, TEMP: temporary, NO_PROXY: OWN_LOOPBACK, no_proxy: OWN_LOOPBACK },
    NODE_USE_ENV_PROXY: "1",
  };
  const ownPaths = [
    ...(needs.folders ?? []).map(({ path }) => realPath(path)),
    ...(needs.settings ?? []).filter((path) => /^\/.*[^/]$/.test(path)),
  ];
  const job: Job = {
    config: {
      ...rules,
      network: { ...network, allowAllUnixSockets: settings.allowUnixSockets },
      ...{ bwrapPath: programs.bwrap, socatPath: programs.socat, ripgrep: { command: programs.rg } },
    },
    ...{
      guards,
      nested,
      workspace,
      state,
      temporary,
      sockets,
      withheld,
      bash: programs.bash,
      isAgent: details.agent !== undefined,
    },
    unremarkable: ownPaths,
  };
  writeFileSync(
    files.script,
    startScript({ launch, variables, links, head: history.head, ports, socat: programs.socat }),
    { mode: 0o600 },
  );
  writeFileSync(files.job, JSON.stringify(job), { mode: 0o600 });
  return {
    program: process.execPath,
    args: [fileURLToPath(new URL("../dist/confine-main.js", import.meta.url)), realPath(directory)],
    // The library would put placeholder files into the folder that it starts in, if that were writable.
    cwd: directory,
    env: {
      ...without(env, (key) => LOADS_CODE.test(key)),
      PATH: programs.path,
      TMPDIR: sockets,
      CLAUDE_CODE_TMPDIR: temporary,
    },
  };
}
