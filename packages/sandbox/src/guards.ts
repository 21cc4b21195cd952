// Keeps guarded paths as they are. What exists is mounted read-only. No mount can hold a link or an absent file, for
// which the library would put a file into the workspace, so those are looked at again once the process has ended.
import { randomBytes } from "node:crypto";
import { cpSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { appendJsonLine, ifPresent, tryParseJson } from "@dogged/system";
import { filesIn, type Job } from "./job.js";
import { madeSince } from "./nested-settings.js";
import { entryAt, realPath, textAt } from "./paths.js";
import { holdPlaceholders, releasePlaceholders } from "./placeholders.js";
import { settingFor } from "./refusals.js";

interface Watched {
  readonly path: string;
  /** Where it led. Absent if there was nothing. */
  readonly link?: string | undefined;
}

const linkAt = (path: string): string | undefined => (entryAt(path)?.isSymbolicLink() ? readlinkSync(path) : undefined);

/** Gives the paths to mount read-only. */
export async function raiseGuards(
  { guards, state }: Pick<Job, "guards" | "state">,
  directory: string,
): Promise<string[]> {
  const folders = guards.flatMap(({ path, isFolder }) => (isFolder ? [path] : []));
  await holdPlaceholders(state, directory, folders);
  const watched = guards.flatMap(({ path }): Watched[] =>
    entryAt(path)?.isSymbolicLink() === false ? [] : [{ path, link: linkAt(path) }],
  );
  writeFileSync(filesIn(directory).watched, JSON.stringify(watched), { mode: 0o600 });
  return guards.map(({ path }) => realPath(path)).filter((path) => entryAt(path)?.isSymbolicLink() === false);
}

/** What it moves may be the user's after all, so that is kept apart from the run, which `gc` removes. */
function putBack(
  { path, link }: Watched,
  { state, workspace }: Pick<Job, "state" | "workspace">,
  notices: string,
): void {
  if (entryAt(path)) {
    const copy = join(state, "kept", randomBytes(6).toString("hex"), basename(path));
    if (!entryAt(path)?.isFIFO()) cpSync(path, copy, { recursive: true, verbatimSymlinks: true });
    rmSync(path, { recursive: true });
    const setting = settingFor(path, workspace);
    appendJsonLine(
      notices,
      `${path} holds settings, and was made during a step, so it was moved to ${copy}. To allow it, set ${setting}.`,
    );
  }
  // The link may have gone with its folder.
  if (link !== undefined) ifPresent(() => symlinkSync(link, path), "ENOTDIR");
}

/** Safe to repeat, and for a process that was killed. If that is noticed `late`, a change may be the user's, and stays. */
export async function lowerGuards(
  { state, workspace, nested }: Pick<Job, "state" | "workspace" | "nested">,
  directory: string,
  late: boolean,
): Promise<void> {
  const { watched: file, notices } = filesIn(directory);
  const watched = tryParseJson(textAt(file)) as Watched[] | undefined;
  try {
    const changed = (watched ?? []).filter(({ path, link }) => (link ? linkAt(path) !== link : entryAt(path)));
    const made = watched && nested ? madeSince(workspace, nested) : [];
    const all: (Watched & { isInNewCheckout?: boolean })[] = [
      ...changed,
      ...made.filter(({ path }) => !changed.some((each) => each.path === path)),
    ];
    for (const each of all) {
      const how = late ? "has changed since a step began whose end nobody saw" : "lies in a checkout that is new";
      if (!late && !each.isInNewCheckout) putBack(each, { state, workspace }, notices);
      else appendJsonLine(notices, `${each.path} holds settings, and ${how}. Check that it is yours.`);
    }
    rmSync(file, { force: true });
  } finally {
    await releasePlaceholders(state, directory);
  }
}
