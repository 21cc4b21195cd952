// What an executor last said of an attempt. It is only shown, so it is neither synced nor an event.
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "@dogged/system";
import { replaceFile } from "./json-files.js";

const pathIn = (attempt: string): string => join(attempt, "whereabouts.txt");

export function writeWhereabouts(attempt: string, text: string): void {
  mkdirSync(attempt, { recursive: true, mode: 0o700 });
  replaceFile(pathIn(attempt), text);
}

export function readWhereabouts(attempt: string): string | undefined {
  return ifPresent(() => readFileSync(pathIn(attempt), "utf8"));
}
