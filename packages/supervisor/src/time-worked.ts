// How long a process has worked so far. The file is not synced, and a process that ends within a second has none.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, systemClock, workTime } from "@dogged/system";

const NOTE_EVERY_MS = 500;
const FIRST_NOTE_MS = 1000;

/** The ledger's own writes report these. */
const NOT_WRITABLE = ["ENOSPC", "EDQUOT", "EFBIG", "EROFS", "EACCES", "EIO", "EMFILE", "ENFILE"];

const pathOf = (directory: string): string => join(directory, "worked");

/** The working time of the process in a directory, as its keeper last noted it. It outlasts the keeper. */
export function timeWorked(directory: string): number {
  return Number(ifPresent(() => readFileSync(pathOf(directory), "latin1"))) || 0;
}

/** Notes the time from now on. The returned function ends that, and gives the whole. */
export function noteTimeWorked(directory: string): () => number {
  const began = workTime(systemClock);
  let flag = "w";
  const note = (): number => {
    const worked = Math.round(workTime(systemClock) - began);
    if (worked < FIRST_NOTE_MS) return worked;
    // Written over in place, as the number only grows: a reader never finds the file emptied.
    ifPresent(
      () => {
        writeFileSync(pathOf(directory), String(worked), { flag, mode: 0o600 });
        flag = "r+";
      },
      ...NOT_WRITABLE,
    );
    return worked;
  };
  const timer = setInterval(note, NOTE_EVERY_MS).unref();
  let whole: number | undefined;
  return (): number => {
    clearInterval(timer);
    whole ??= note();
    return whole;
  };
}
