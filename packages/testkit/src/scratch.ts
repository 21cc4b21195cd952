import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** Takes the clean-up of a test's resource: pass vitest's `onTestFinished` or `node:test`'s `t.after`. */
export type OnFinished = (cleanUp: () => void | Promise<void>) => void;

/** Writes `files`, given by relative path, below `root`. */
export function writeFiles(root: string, files: Readonly<Record<string, string | Uint8Array>>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

/** A new empty directory, by its real path, that is removed when the test ends. */
export function scratchDirectory(onFinished: OnFinished): string {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "dogged-test-")));
  // A detached runner may still be writing its last files. Unlike `rmSync`, this lists the folder anew for each retry.
  onFinished(() => rm(path, { recursive: true, force: true, maxRetries: 5 }));
  return path;
}
