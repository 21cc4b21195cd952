import { escapeRegExp } from "@dogged/core";

const START = String.raw`(?:file://|(?<![\w./~-]))`;
const REST = String.raw`[^\s:"'\x60<>|()[\]]*`;
/** Only where a machine keeps its own files: `/api/users` in a test's output is not a path. */
const SYSTEM_FOLDERS = "home|Users|root|tmp|private|var|opt|usr|mnt|srv|nix|Volumes";
const ELSEWHERE = new RegExp(String.raw`${START}(?:/(?:${SYSTEM_FOLDERS})/|[A-Z]:\\)${REST}`, "g");

function lastName(path: string): string {
  // The name of a home folder is a person's.
  return /^(?:file:\/\/)?\/(?:home|Users)\/[^/]*\/?$/.test(path) ? "<path>" : `<path>/${path.split(/[/\\]/).at(-1)}`;
}

export interface Machine {
  /** The workspace: paths inside it become relative. */
  readonly root: string;
  /** Other folders that are private to this machine. */
  readonly folders: readonly string[];
}

/** Of a path outside the workspace only the file's name is kept. */
export function withoutMachinePaths(text: string, { root, folders }: Machine): string {
  const end = String.raw`(?![\w-]|\.\w)`;
  // A worktree mirrors the workspace, so what follows its name is a path that the agent knows.
  const mirrors = [
    escapeRegExp(root),
    ...folders.map((folder) => `${escapeRegExp(folder)}/projects/[^/\\s]+/worktrees/[^/\\s]+`),
  ];
  let clean = text.replace(new RegExp(`${START}(?:${mirrors.join("|")})(?:(/)|${end})`, "g"), (_, slash) =>
    slash ? "" : ".",
  );
  for (const folder of folders.filter(({ length }) => length > 1)) {
    clean = clean.replace(new RegExp(`${START}${escapeRegExp(folder)}${end}(${REST})`, "g"), (path, rest) =>
      rest ? lastName(path) : "<path>",
    );
  }
  return clean.replace(ELSEWHERE, lastName);
}
