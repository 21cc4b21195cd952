// Turns the library's reports into lines for people and agents.
import { dirname, relative } from "node:path";
import type { Job } from "./job.js";
import { entryAt, holds } from "./paths.js";

export interface Refusal {
  /** Such as "a write to /etc/hosts". */
  readonly what: string;
  /** The YAML that would allow it, if any would. */
  readonly setting: string | undefined;
}

export const RULE = "This is a rule of the sandbox that the user chose, and no fault. Do not try to get around it.";

const NOT_FILES = /^\/(dev|proc|sys)(\/|$)|\/__pycache__(\/|$)/;

const setting = (key: string, value: string): string => `sandbox: { ${key}: [${JSON.stringify(value)}] }`;

/** What lifts the guard of `path`, in whichever checkout a later step works. */
export const settingFor = (path: string, workspace: string): string =>
  setting("allowWrite", holds(workspace, path) ? relative(workspace, path) : path);

/** `undefined` for a line that tells of nothing which was kept from the process. */
export function refusalIn(
  line: string,
  job: Pick<Job, "guards" | "workspace" | "state" | "unremarkable">,
): Refusal | undefined {
  const [, action = "", target = ""] = /^deny (\S+) (.*)$/.exec(line) ?? [];
  if (action === "network-outbound") {
    const [address = ""] = target.split(" ");
    return { what: `a connection to ${address}`, setting: setting("allowDomains", address.replace(/:(80|443)$/, "")) };
  }
  if (!target.startsWith("/") || NOT_FILES.test(target)) return undefined;
  const guard = job.guards.find(({ path }) => holds(path, target) || target === `${path}.lock`);
  const makesFolder = action.startsWith("mkdir");
  // `mkdir -p` tries each folder on its way.
  if (job.unremarkable.some((start) => target.startsWith(start)) || (makesFolder && entryAt(target))) return undefined;
  const what = `a write to ${target}`;
  if (guard) return { what, setting: settingFor(guard.path, job.workspace) };
  if (holds(job.workspace, target) || holds(dirname(job.state), target)) return { what, setting: undefined };
  return { what, setting: setting("allowWrite", makesFolder ? target : dirname(target)) };
}

export const describeRefusal = ({ what, setting }: Refusal): string =>
  `Refused ${what}. ${setting ? `To allow it, set ${setting}.` : "That is read-only for its step, whatever the settings."}`;
