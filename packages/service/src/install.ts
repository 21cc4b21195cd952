import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { allProjects, counted, type Host, listed } from "@dogged/core";
import { DoggedError, messageOf, PROGRAM } from "@dogged/errors";
import { retry } from "@dogged/scheduler";
import { makeDirectory, systemDisk, writeDurably } from "@dogged/system";
import { environmentFile, howToSupply, secretNames, suppliedVariables } from "./environment.js";
import { scheduleIds } from "./schedule-store.js";
import { beginState, deaths, forgetState, readState, servicePid } from "./state.js";
import { type Launch, MANAGERS, type Manager } from "./unit.js";

/** The variables that the unit takes from the shell. None of them is a secret. */
const SETTINGS = ["XDG_CONFIG_HOME", "LANG", "DOGGED_AGENT", "DOGGED_MODEL", "DOGGED_MAX_WORKERS"];

interface Choice {
  readonly manager?: keyof typeof MANAGERS | undefined;
}

function managerOf({ manager }: Choice, { env, project }: Host): Manager {
  const name = env.USER || env.LOGNAME;
  const lingers = Boolean(name && existsSync(join("/var/lib/systemd/linger", name)));
  const user = { env, lingers, uid: process.getuid?.() ?? 0, state: project.home };
  return MANAGERS[manager ?? (process.platform === "darwin" ? "launchd" : "systemd")](user);
}

/** With this shell's PATH, which finds the agents and what the checks need. Links are kept, as they outlast an upgrade. */
function launchOf({ env, project }: Host, program: readonly string[] | undefined): Launch {
  // npm and npx put the folders of one project first, whose tools must not stand in for those of the others.
  const isLocal = (path: string): number => Number(path.includes("node_modules"));
  const folders = (env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const given = folders.sort((a, b) => isLocal(a) - isLocal(b));
  const found = given.map((folder) => join(folder, "node")).find(existsSync);
  const node = found && realpathSync(found) === realpathSync(process.execPath) ? found : process.execPath;
  const PATH = [...new Set([...(node === found ? [] : [dirname(node)]), ...given])].join(delimiter);
  const kept = SETTINGS.flatMap((name) => (env[name] ? [[name, env[name]]] : []));
  return {
    command: [...(program ?? [node, process.argv[1] ?? ""]), "service", "run"],
    variables: { PATH, DOGGED_HOME: project.home, ...Object.fromEntries(kept) },
  };
}

async function tell([program = "", ...args]: readonly string[], { env }: Host): Promise<void> {
  await promisify(execFile)(program, args, { env, timeout: 120_000 });
}

async function cautions(host: Host, { variables }: Launch): Promise<string[]> {
  const supplied = await suppliedVariables(host.env);
  const secrets = secretNames(host.env).filter((name) => !supplied[name]);
  const hasGit = (variables.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, "git")));
  return [
    ...(hasGit ? [] : ["Its PATH does not find git. Install it again from a shell whose PATH does."]),
    `It does not get this shell's variables${secrets.length > 0 ? `, such as ${listed(secrets)}` : ""}. ${howToSupply(host.env)}`,
  ];
}

export async function install(
  input: Choice & { dryRun?: boolean | undefined; program?: string[] | undefined },
  host: Host,
): Promise<{ file: string; unit: string; installed: boolean; notes: string[] }> {
  const manager = managerOf(input, host);
  const { file } = manager;
  const launch = launchOf(host, input.program);
  const unit = manager.unit(launch);
  const notes = [manager.unattended, ...(await cautions(host, launch)), `Its log: ${manager.log}`];
  if (input.dryRun) return { file, unit, installed: false, notes };
  const isNew = !existsSync(file);
  if (!readState(host) || (isNew && (await servicePid(host)) === undefined)) await beginState(host);
  // It need not be loaded. If it is and will not go, starting it fails.
  if (!isNew) await Promise.allSettled([tell(manager.halt, host)]);
  await makeDirectory(dirname(file));
  await writeDurably(file, unit);
  for (const words of manager.start) {
    // launchd refuses for a moment after it has let the old one go.
    await retry(() => tell(words, host), { clock: host.clock }).catch((cause: unknown) => {
      const message = `${file} is written, but the service was not started. ${messageOf(cause).trim()}`;
      const hint = `Run this from a login session. Without ${words[0]}, have any supervisor keep \`${PROGRAM} service run\` going.`;
      throw new DoggedError("system-error", message, { hint, cause });
    });
  }
  return { file, unit, installed: true, notes };
}

export async function uninstall(input: Choice, host: Host): Promise<{ file: string; removed: boolean }> {
  const { file, halt } = managerOf(input, host);
  const removed = existsSync(file);
  if (removed) {
    await tell(halt, host).catch((error: unknown) => host.warn(`It may still be running. ${messageOf(error).trim()}`));
    await systemDisk.remove(file);
  }
  await forgetState(host);
  return { file, removed };
}

export interface ServiceStatus {
  readonly installed: boolean;
  readonly running: boolean;
  readonly pid: number | undefined;
  readonly file: string;
  readonly environmentFile: string;
  /** Interrupted runs that it will not resume. */
  readonly leftAlone: { project: string; id: string; why: string }[];
  readonly notes: string[];
}

export async function status(input: Choice, host: Host): Promise<ServiceStatus> {
  const { file, unattended, log } = managerOf(input, host);
  const [installed, pid, reasons] = [existsSync(file), await servicePid(host), readState(host)?.leftAlone ?? {}];
  const projects = allProjects(host.project.home);
  const leftAlone = (await deaths(host)).flatMap(({ project, id, key }) =>
    reasons[key] ? [{ project: project.root, id, why: reasons[key] }] : [],
  );
  const notes = [
    `You have ${counted(projects.length, "project")} and ${counted(projects.flatMap(scheduleIds).length, "schedule")}.`,
    ...(installed ? [unattended, `Its log: ${log}`] : [`To install it: ${PROGRAM} service install`, unattended]),
    howToSupply(host.env),
  ];
  const running = pid !== undefined;
  return { installed, running, pid, file, environmentFile: environmentFile(host.env), leftAlone, notes };
}
