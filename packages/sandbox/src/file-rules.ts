// What one process may read and write.
import { mkdirSync } from "node:fs";
import { basename, dirname, extname, isAbsolute, join, resolve } from "node:path";
import type { SandboxRuntimeConfig } from "@anthropic-ai/sandbox-runtime";
import type { Host, LaunchDetails, SandboxNeeds } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { type FolderView, viewOf } from "./agent-folders.js";
import type { History } from "./history.js";
import type { Guard, Job } from "./job.js";
import { IN_GIT_CONFIG, IN_NPMRC, keyPaths } from "./keys.js";
import { findNested, type Nested } from "./nested-settings.js";
import { entryAt, holds, realPath, textAt, unique } from "./paths.js";
import type { Repository } from "./repository.js";
import type { Settings } from "./settings.js";

export interface FileFacts {
  readonly details: Pick<LaunchDetails, "workspace" | "folders" | "hidden" | "directory">;
  readonly host: Host;
  readonly settings: Settings;
  /** The user's home first, then the account's if that differs. */
  readonly homes: readonly [string, ...string[]];
  /** Those of the process's own agent, and of every driver. */
  readonly needs: SandboxNeeds;
  readonly allNeeds: readonly SandboxNeeds[];
  readonly repository: Repository;
  readonly history: History;
  /** Its temporary folder and its caches. */
  readonly scratch: readonly string[];
}

export type FileRules = Pick<SandboxRuntimeConfig, "filesystem" | "credentials"> &
  Pick<FolderView, "links"> &
  Pick<Job, "guards" | "nested">;

const PATTERN = /[*?[\]]/;
/** The library lets every process write to these. */
const libraryFolders = (home: string): string[] => [
  "/tmp/claude",
  join(home, ".npm/_logs"),
  join(home, ".claude/debug"),
];

/** A setting's path. A relative one stands for that path in each of `checkouts`, unless it leads out of the project. */
function located(given: string, { homes, host }: FileFacts, checkouts: readonly string[]): string[] {
  const { root } = host.project;
  const path = given.replace(/\/\*\*$/, "").replace(/^~(?=\/|$)/, () => homes[0]);
  const whole = resolve(root, path);
  return isAbsolute(path) || !holds(root, whole) ? [whole] : checkouts.map((checkout) => resolve(checkout, path));
}

const settingsOf = ({ needs, allNeeds }: FileFacts): string[] => [
  ".dogged/",
  ...[needs, ...allNeeds].flatMap(({ settings = [] }) => settings),
];

/** `allowed` lifts the guard of all that lies in it, unless it is the whole workspace. */
function nestedIn(workspace: string, allowed: readonly string[], facts: FileFacts): Nested {
  const names = unique(settingsOf(facts).flatMap((name) => (isAbsolute(name) ? [] : basename(name))));
  const search = { names, except: [...allowed, realPath(facts.host.project.home)] };
  return { ...search, ...findNested(workspace, search) };
}

function guardsOf(facts: FileFacts, workspace: string, nested: Nested | undefined): Guard[] {
  const { host, homes, needs, allNeeds, repository } = facts;
  const [home] = homes;
  const config = host.env.XDG_CONFIG_HOME || join(home, ".config");
  const own = needs.folders?.map(({ path }) => path) ?? [];
  const plugins = [host.defaults.settings?.plugins].flat().filter((name) => String(name).startsWith("/"));
  const names = [
    ...[join(config, "dogged/"), join(config, "git/"), join(home, ".gitconfig"), ...plugins.map(String)],
    ...settingsOf(facts),
    ...(nested?.settings ?? []).map(({ path }) => path),
    ...allNeeds.flatMap(({ folders = [] }) => folders.flatMap(({ path }) => (own.includes(path) ? [] : `${path}/`))),
  ];
  const guards = names.map((name) => ({ path: resolve(workspace, name), isFolder: name.endsWith("/") }));
  const all = [...guards, ...repository.guards].map(({ path, isFolder }) => ({
    path: join(realPath(dirname(path)), basename(path)),
    isFolder,
  }));
  return [...new Map(all.map((guard) => [guard.path, guard])).values()];
}

/** The library takes such a path for a pattern, and would drop its rule without a word. */
function assertPlain(paths: readonly string[]): void {
  const odd = paths.find((path) => PATTERN.test(path));
  if (odd === undefined) return;
  const message = `The sandbox cannot make a rule for ${odd}, as that has one of the characters * ? [ ].`;
  throw new DoggedError("cannot-confine", message, {
    hint: "Rename or move that folder. If it holds settings in the project, name it in `allowWrite` to lift their guard.",
  });
}

/** Files that tools need, with the tokens in them replaced. */
function maskedFiles(
  { homes: [home], repository }: FileFacts,
  isLeft: (path: string) => boolean,
): FileRules["credentials"] {
  const candidates = [...repository.configFiles.map((path) => [path, IN_GIT_CONFIG]), [join(home, ".npmrc"), IN_NPMRC]];
  const files = candidates
    .filter(([path = "", extract = ""]) => !isLeft(path) && new RegExp(extract).test(textAt(path)))
    .map(([path = "", extract]) => ({ path, extract, mode: "mask" as const, injectHosts: [] }));
  return files.length > 0 ? { files } : undefined;
}

export function fileRules(facts: FileFacts): FileRules {
  const { details, host, settings, homes, needs, allNeeds, repository, history, scratch } = facts;
  // A mount inside a hidden folder would show that part of it again.
  const isInHistory = (path: string): boolean => history.hide.some((folder) => holds(folder, path));
  const workspace = realPath(details.workspace);
  const [read, write] = [details.folders.read.map(realPath), details.folders.write.map(realPath)];
  const checkouts = unique([workspace, ...read]);
  const views = needs.folders?.map((folder) => viewOf(folder, workspace)) ?? [];

  const allowed = settings.allowWrite.flatMap((path) => located(path, facts, [workspace]));
  // What lies in the workspace could be made a link to anywhere, so it only lifts a guard.
  const granted = allowed.filter((path) => !holds(workspace, path)).map(realPath);
  for (const path of granted) if (!entryAt(path) && !extname(path)) mkdirSync(path, { recursive: true });
  const allowWrite = unique([
    ...[...write, ...scratch.map(realPath), ...granted, ...views.flatMap((view) => view.write)],
    ...(write.includes(workspace) ? repository.write.filter((path) => !isInHistory(path)) : []),
  ]);
  const nested = write.includes(workspace) ? nestedIn(workspace, allowed, facts) : undefined;
  const guards = guardsOf(facts, workspace, nested).filter(
    ({ path }) =>
      !isInHistory(path) &&
      allowWrite.some((folder) => holds(folder, path)) &&
      ![...allowed, ...allowWrite].some((each) => holds(path, each)),
  );
  const unwanted = libraryFolders(homes[0]).filter(
    (path) => entryAt(path) && !allowWrite.some((each) => holds(path, each) || holds(each, path)),
  );

  const readable = settings.allowRead.flatMap((path) => located(path, facts, checkouts));
  const ownFolders = needs.folders?.map(({ path }) => path) ?? [];
  const signIns = allNeeds
    .flatMap(({ folders = [] }) => folders.filter(({ path }) => !ownFolders.includes(path)))
    .flatMap(({ path, signIn = [] }) => signIn.map((name) => join(path, name)));
  const secrets = [...keyPaths(host.env, homes), ...signIns].filter(
    (path) => entryAt(path) && ![...readable, ...allowed].some((each) => each === path),
  );
  const literal = [
    host.project.home,
    ...secrets,
    ...details.hidden,
    ...history.hide,
    ...views.flatMap((view) => view.hide),
  ].map(realPath);
  assertPlain([...allowWrite, ...guards.map(({ path }) => path)]);
  const asPattern = (path: string): string => path.replace(/[[\]]/g, "?");
  const filesystem = {
    allowWrite,
    denyWrite: unwanted,
    denyRead: unique([
      ...literal.map(asPattern),
      ...settings.denyRead.flatMap((path) => located(path, facts, checkouts)),
    ]),
    allowRead: unique([...read, realPath(details.directory), ...views.flatMap((view) => view.read), ...readable]),
  };
  const credentials = maskedFiles(facts, (path) => readable.includes(path) || isInHistory(realPath(path)));
  return { filesystem, guards, nested, credentials, links: [...views, history].flatMap(({ links }) => links) };
}
