// Preloaded with `node --import`. It kills its process just before its KILL_AT_WRITE-th change to the disk.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const CHANGES = ["mkdir", "rename", "link", "symlink", "unlink", "rm", "rmdir", "writeFile", "write", "chmod"];

let left = Number(process.env.KILL_AT_WRITE);

function guard(owner: Record<string, unknown>, name: string): void {
  const original = owner[name];
  if (typeof original !== "function") return;
  owner[name] = Object.assign((...args: unknown[]): unknown => {
    const isOutput = args[0] === 1 || args[0] === 2;
    if (!isOutput && --left === 0) process.kill(process.pid, "SIGKILL");
    return original(...args);
  }, original);
}

for (const name of CHANGES) {
  guard(fs, `${name}Sync`);
  guard(fs.promises, name);
}
syncBuiltinESMExports();
