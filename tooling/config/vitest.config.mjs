// For `npm test`, which starts thousands of processes and uses no network.
import { readFileSync, realpathSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename } from "node:path";
import base from "./vitest.base.mjs";

// Node reads these certificates at every start, which takes longer than the rest of it.
delete process.env.NODE_EXTRA_CA_CERTS;

// These make hundreds of runs, each with dozens of synced files, so their scratch folders are in memory where there is
// room. The storage libraries, the CLI, the crash harness and the suites with real programs keep to the disk.
const IN_MEMORY = ["core", "verifier", "goal-loop", "dag", "script", "sdk", "opencode"];
const MEMORY = "/dev/shm";

function canUseMemory() {
  if (process.platform !== "linux") return false;
  const mount = readFileSync("/proc/mounts", "utf8")
    .split("\n")
    .findLast((line) => line.includes(` ${MEMORY} tmpfs rw`));
  if (!mount || mount.includes("noexec")) return false;
  const { bavail, bsize } = statfsSync(MEMORY);
  return bavail * bsize > 2 ** 31;
}

if (IN_MEMORY.includes(basename(process.cwd())) && canUseMemory()) process.env.TMPDIR ??= MEMORY;

// On macOS the temporary folder lies behind a link, while Dogged and git report real paths.
process.env.TMPDIR = realpathSync(tmpdir());

// A package's test files share one process, so that its modules load once. One that mocks a module, or has a hook in
// a shared helper, passes `--isolate`.
export default { test: { ...base.test, isolate: false, unstubEnvs: true, restoreMocks: true } };
