import { closeSync, constants, linkSync, mkdirSync, openSync, unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { hasCode } from "@dogged/errors";
import { appendJsonLine, systemDisk } from "@dogged/system";
import type { LedgerRecord } from "./ledger.js";
import { ledgerPath } from "./paths.js";

export interface NewLedger {
  /** The ledger, open for appending. Its creator closes it. */
  readonly fd: number;
  /** Makes the names of the directory and of the files in it durable. */
  syncNames(): Promise<void>;
}

export const appendRecord: (fd: number, record: LedgerRecord) => void = appendJsonLine;

export function openLedger(directory: string): number {
  return openSync(ledgerPath(directory), constants.O_WRONLY | constants.O_APPEND);
}

/** A name that no other process uses, for a file that is unlinked at once. */
export function stagingPath(directory: string): string {
  return join(directory, `.${process.pid}.${Math.random().toString(36).slice(2)}.tmp`);
}

/** Creates the ledger together with its first record. Of all who try, one gets it and the rest `undefined`. */
export function createLedger(directory: string, first: LedgerRecord): NewLedger | undefined {
  const topmost = mkdirSync(directory, { recursive: true, mode: 0o700 });
  const changed = [directory];
  for (let path = directory; topmost && path.length >= topmost.length; path = dirname(path))
    changed.push(dirname(path));

  const staged = stagingPath(directory);
  const fd = openSync(staged, "ax", 0o600);
  try {
    appendRecord(fd, first);
    linkSync(staged, ledgerPath(directory));
  } catch (error) {
    closeSync(fd);
    if (hasCode(error, "EEXIST")) return undefined;
    throw error;
  } finally {
    unlinkSync(staged);
  }
  return {
    fd,
    async syncNames(): Promise<void> {
      await Promise.all(changed.map((path) => systemDisk.syncDirectory(path)));
    },
  };
}
