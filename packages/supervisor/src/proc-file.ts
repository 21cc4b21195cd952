import { closeSync, openSync, readSync } from "node:fs";
import { ifPresent } from "@dogged/system";

const buffer = Buffer.allocUnsafeSlow(16 * 1024);

/** The value of `read`, or `undefined` if what it reads in /proc is gone or hidden from this user. */
export const unlessGone = <T>(read: () => T): T | undefined => ifPresent(read, "ESRCH", "EACCES", "EPERM");

/** Reads a file in /proc. `readFileSync` would allocate a large buffer for each, as they report no size. */
export function readProcFile(path: string): string | undefined {
  return unlessGone(() => {
    const fd = openSync(path, "r");
    try {
      for (let text = ""; ; ) {
        const length = readSync(fd, buffer);
        text += buffer.toString("latin1", 0, length);
        if (length < buffer.length) return text;
      }
    } finally {
      closeSync(fd);
    }
  });
}
