import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { createRedactor, type Environment, oneLine } from "@dogged/core";
import { DoggedError, hasCode } from "@dogged/errors";
import { batched } from "./batched.js";
import { git } from "./git.js";
import { REF_ROOT } from "./names.js";

const LOOK_MS = 30_000;
const TRANSFER_MS = 30 * 60_000;
const MOST_REFS = 200;

const SETTINGS = [
  ...["core.hooksPath=/dev/null", "gc.auto=0", "maintenance.auto=false", "fetch.writeCommitGraph=false"],
  ...["push.gpgSign=false", "push.followTags=false", "http.lowSpeedLimit=1", "http.lowSpeedTime=60"],
  // Loose objects are read without a process. A packed delta needs one.
  "fetch.unpackLimit=100000000",
];

/** The URL as it may be shown and stored. A user name stays where it is no secret, as in `ssh://git@host`. */
export function withoutCredentials(url: string): string {
  return url.replace(/^(https?:\/\/)[^/]*@/i, "$1").replace(/^([a-z][\w+.-]*:\/\/[^/:@]*):[^/]*@/i, "$1@");
}

/** The URL or the absolute path that `name` stands for in the repository at `root`. */
export async function locateRemote(name: string, root: string, env: Environment): Promise<string> {
  const { ok, stdout } = await git(["config", "--get", `remote.${name}.url`], { cwd: root, env, timeoutMs: LOOK_MS });
  if (!ok && /^[\w-]+$/.test(name) && !existsSync(resolve(root, name))) {
    throw new DoggedError("invalid-config", `${root} has no git remote or folder named ${name}.`, {
      hint: "Give a URL, a path, or a name from `git remote`.",
    });
  }
  const url = ok ? stdout.trim() : name;
  return /^[^/]+:/.test(url) ? url : resolve(root, url);
}

function failure(url: string, stderr: string, env: Environment): DoggedError {
  const shown = withoutCredentials(url);
  const said = oneLine(createRedactor(env)(stderr.replaceAll(url, shown)), 600);
  if (/couldn't find remote ref/.test(stderr)) {
    const hint = `Keep other tools from deleting ${REF_ROOT} there.`;
    return new DoggedError("git-ref-missing", `The git remote ${shown} has lost a ref: ${said}`, { hint });
  }
  // A ref that cannot be locked is being written by someone else, which passes.
  const isRejected = /\[remote rejected\]/.test(stderr) && !/cannot lock ref|failed to (lock|update ref)/.test(stderr);
  if (isRejected || /returned error: 403|Permission to \S+ denied|not allowed to push/.test(stderr)) {
    const hint = `Let this machine push to ${REF_ROOT} there, or name another remote.`;
    return new DoggedError("git-remote-refused", `The git remote ${shown} refused access: ${said}`, { hint });
  }
  const hint = `Check that "git ls-remote ${shown}" works here without asking for a password.`;
  return new DoggedError("git-remote-unreachable", `The git remote ${shown} cannot be reached: ${said}`, { hint });
}

/** Dogged's refs on a remote. Throws `git-remote-unreachable`. */
export async function listRefs(url: string, cwd: string, env: Environment): Promise<string[]> {
  const { ok, stdout, stderr } = await git(["ls-remote", "--", url, `${REF_ROOT}*`], { cwd, env, timeoutMs: LOOK_MS });
  if (!ok) throw failure(url, stderr, env);
  return stdout.split("\n").flatMap((line) => line.split("\t")[1] ?? []);
}

export interface GitRemoteOptions {
  readonly url: string;
  /** A bare repository. No ref is written in it. */
  readonly store: string;
  readonly env: Environment;
  /** Whether what is fetched must survive a power cut. */
  readonly durable: boolean;
  readonly signal?: AbortSignal | undefined;
}

export interface GitRemote {
  readonly url: string;
  push(commit: string, ref: string): Promise<void>;
  /** `known`: commits that the store has in full, whose content need not be sent. */
  fetch(ref: string, known: readonly string[]): Promise<void>;
  list(): Promise<string[]>;
  remove(refs: readonly string[]): Promise<void>;
}

/** Moves commits between one store and one remote. Transfers that wait together share a git process. */
export function openRemote({ url, store, env, durable, signal }: GitRemoteOptions): GitRemote {
  const settings = [...SETTINGS, ...(durable ? ["core.fsync=all"] : [])].flatMap((setting) => ["-c", setting]);
  const transfer = async (command: readonly string[], refs: readonly string[]): Promise<void> => {
    const args = ["--git-dir=.", ...settings, ...command, "--quiet", "--recurse-submodules=no", "--", url, ...refs];
    const { ok, stderr } = await git(args, { cwd: store, env, timeoutMs: TRANSFER_MS, signal });
    if (!ok) throw failure(url, stderr, env);
  };
  const options = { most: MOST_REFS, blamesItem: (error: unknown) => !hasCode(error, "git-remote-unreachable") };
  const push = batched<string>((specs) => transfer(["push"], [...new Set(specs)]), options);
  const fetch = batched<{ ref: string; known: readonly string[] }>((wanted) => {
    const tips = [...new Set(wanted.flatMap(({ known }) => known))].map((commit) => `--negotiation-tip=${commit}`);
    const refs = wanted.map(({ ref }) => ref);
    return transfer(["fetch", "--no-tags", "--no-write-fetch-head", ...tips], refs);
  }, options);
  return {
    url,
    push: (commit, ref) => push(`${commit}:${ref}`),
    fetch: (ref, known) => fetch({ ref, known }),
    list: () => listRefs(url, store, env),
    remove: async (refs) => void (await Promise.all(refs.map((ref) => push(`:${ref}`)))),
  };
}
