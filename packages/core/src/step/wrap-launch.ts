// Applies launch wrappers to one call, on the machine where its processes start.
import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { DoggedError, isDoggedError, messageOf, PROGRAM } from "@dogged/errors";
import { z } from "zod";
import type { CallContext, Wrapping } from "../contracts/executor.js";
import type { Host } from "../contracts/host.js";
import type { LaunchDetails, LaunchWrapper, WrappedProcess } from "../contracts/launch-wrapper.js";
import { fileNameFor } from "../store/paths.js";
import { pathWithin } from "../store/project.js";
import type { Call } from "./origin.js";

const launchSchema = z.object({
  program: z.string().min(1),
  args: z.array(z.string()),
  cwd: z.string(),
  env: z.record(z.string(), z.string().optional()),
});

/** Where a call takes place. */
export interface WrappedPlace {
  /** The workspace or the worktree of its step, and the other checkouts that it may read. */
  readonly checkout: string;
  readonly others: readonly string[];
  readonly artifacts: string;
  /** Puts a wrapper's line on record. */
  tell(wrapper: string, message: string): void;
}

type Paths = Pick<LaunchDetails, "workspace" | "folders" | "hidden">;

function pathsOf(call: Call, place: WrappedPlace, hidden: readonly string[], more: readonly string[]): Paths {
  const { checkout, others, artifacts } = place;
  const { cwd, writesTo = [] } = call;
  const agent = "agent" in call ? call : undefined;
  const workspace = [...writesTo, checkout].find((folder) => pathWithin(folder, cwd) !== undefined) ?? cwd;
  const write = new Set([
    ...((agent?.access ?? "write") === "write" ? [workspace] : []),
    ...[artifacts, ...(agent?.extraDirectories ?? []), ...writesTo, ...more],
  ]);
  const checkouts = [...new Set([workspace, checkout, ...others])];
  const everywhere = new Set(hidden.flatMap((path) => checkouts.map((root) => resolve(root, path))));
  return {
    workspace,
    folders: { read: checkouts.filter((folder) => !write.has(folder)), write: [...write] },
    hidden: [...everywhere].filter((path) => existsSync(path)),
  };
}

function processOf({ name }: LaunchWrapper, directory: string, place: Pick<WrappedPlace, "tell">): WrappedProcess {
  return { directory: join(directory, "wrappers", fileNameFor(name)), tell: (message) => place.tell(name, message) };
}

/** A call's `afterProcess`. The process has been paid for, so a wrapper's failure here is only a warning. */
export function unwrapping(host: Host, place: Pick<WrappedPlace, "tell">): NonNullable<CallContext["afterProcess"]> {
  return async (directory, late) => {
    for (const wrapper of host.registry.launchWrappers.toReversed()) {
      const process = processOf(wrapper, directory, place);
      try {
        if (existsSync(process.directory)) await wrapper.ended?.({ ...process, late }, host);
      } catch (error) {
        host.warn(`The launch wrapper "${wrapper.name}" could not clear up after a process: ${messageOf(error)}`);
      }
    }
  };
}

/** What a call's context needs to start its processes under `wrapping`. Throws `launch-not-wrapped` if a wrapper is missing. */
export function launchWrapping(
  host: Host,
  wrapping: Wrapping,
  call: Call,
  place: WrappedPlace,
): Required<Pick<CallContext, "wrapping" | "wrapLaunch" | "afterProcess">> {
  const { run, runId, step, hidden } = wrapping;
  const wrappers = wrapping.wrappers.map(({ name, settings }) => {
    const wrapper = host.registry.launchWrappers.find((known) => known.name === name);
    if (wrapper) return { wrapper, settings };
    const hint = "Add its plugin to this machine's config.";
    throw new DoggedError("launch-not-wrapped", `The launch wrapper "${name}" is missing.`, { hint });
  });
  const what: Pick<LaunchDetails, "purpose" | "agent" | "access"> =
    "agent" in call
      ? { purpose: "agent", agent: call.agent, access: call.access }
      : { purpose: call.purpose ?? "command" };
  const facts = { ...what, run, runId, step, ownVariables: Object.keys(call.env ?? {}) };
  const wrapLaunch: CallContext["wrapLaunch"] = async (launch, { directory, writes }) => {
    const paths = pathsOf(call, place, hidden, writes);
    for (const { wrapper, settings } of wrappers) {
      const process = processOf(wrapper, directory, place);
      mkdirSync(process.directory, { recursive: true, mode: 0o700 });
      try {
        launch = launchSchema.parse(await wrapper.wrap(launch, { ...facts, ...paths, ...process, settings }, host));
      } catch (cause) {
        if (isDoggedError(cause)) throw cause;
        const why = cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause);
        const message = `The launch wrapper "${wrapper.name}" failed: ${why}`;
        const hint = `Mend it, then: ${PROGRAM} resume ${run.id}`;
        throw new DoggedError("launch-wrapper-failed", message, { hint, cause });
      }
    }
    return launch;
  };
  return { wrapping, wrapLaunch, afterProcess: unwrapping(host, place) };
}
