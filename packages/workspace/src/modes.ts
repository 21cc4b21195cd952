import type { Stats } from "node:fs";

/** The modes of tree entries. Under version 2 rules, a file's mode ends in its real permissions. */
export const FILE = "100644";
export const EXECUTABLE = "100755";
export const LINK = "120000";
export const FOLDER = "40000";
/** A file too large to store. Its id is that of its content, and names no object. Git uses this mode for submodules. */
export const UNSTORED = "160000";

export const isFileMode = (mode: string): boolean => /^100[0-7]{3}$/.test(mode);
export const isMode = (mode: string): boolean => isFileMode(mode) || [LINK, FOLDER, UNSTORED].includes(mode);
export const permissionsOf = (mode: string): number => Number.parseInt(mode.slice(-3), 8);

export function modeOf({ mode }: Stats, exact: boolean): string {
  if (exact) return (0o100000 | (mode & 0o777)).toString(8);
  return mode & 0o100 ? EXECUTABLE : FILE;
}

/** The mode as git itself would record it. */
export function gitMode(mode: string): string {
  if (!isFileMode(mode)) return mode;
  return permissionsOf(mode) & 0o100 ? EXECUTABLE : FILE;
}
