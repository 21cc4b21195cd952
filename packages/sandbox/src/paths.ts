import { lstatSync, readFileSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ifPresent } from "@dogged/system";

const ABSENT = ["ENOTDIR", "ELOOP", "EACCES", "EISDIR"];

export const entryAt = (path: string): Stats | undefined => ifPresent(() => lstatSync(path), ...ABSENT);
export const textAt = (path: string): string => ifPresent(() => readFileSync(path, "utf8"), ...ABSENT) ?? "";

/** With every link followed, as far as the path exists. */
export function realPath(path: string): string {
  return ifPresent(() => realpathSync(path), ...ABSENT) ?? join(realPath(dirname(path)), basename(path));
}

/** Whether `path` is `folder`, or lies in it. Both are absolute and normal. */
export const holds = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);

export const unique = <Item>(items: readonly Item[]): Item[] => [...new Set(items)];
