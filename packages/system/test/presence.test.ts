import { execFileSync } from "node:child_process";
import { readdirSync, statfsSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import {
  consultPresence,
  currentProcess,
  identifyProcess,
  livenessOf,
  showPresence,
  sweepPresence,
} from "../src/index.js";
import { pathOf } from "../src/presence-files.js";
import { scratch, start } from "./support.js";

const isOnExt4 = process.platform === "linux" && statfsSync(process.env.TMPDIR ?? "/tmp").type === 0xef53;

/** A process with this machine's name and id and another boot, which has just been heard from. */
function twin() {
  const directory = scratch();
  consultPresence(directory);
  const identity = { ...currentProcess(), boot: `other ${directory}` };
  const beat = pathOf(directory, identity, "beat");
  writeFileSync(beat, JSON.stringify(identity));
  return { directory, identity, beat };
}

test("a process on a clone of this machine is not taken for one of an earlier boot", async () => {
  const { directory, identity, beat } = twin();
  expect([livenessOf(identity), livenessOf(identity, "family")]).toEqual(["unknown", "unknown"]);
  await sweepPresence(directory, async () => []);
  utimesSync(beat, 1, 1);
  expect(livenessOf(identity)).toBe("dead");
});

test.runIf(isOnExt4)("a pipe on this machine's own disk proves a restart whatever the clock says", () => {
  const { directory, identity } = twin();
  execFileSync("mkfifo", [pathOf(directory, identity, `self-${0xef53}-${statSync(directory).dev + 1}`)]);
  expect(livenessOf(identity)).toBe("unknown");
  execFileSync("mkfifo", [pathOf(directory, identity, `self-${0xef53}-${statSync(directory).dev}`)]);
  expect(livenessOf(identity)).toBe("dead");
});

test("a process that shows its presence keeps its heartbeat fresh", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const directory = scratch();
  const presence = showPresence(directory);
  const beat = pathOf(directory, currentProcess(), "beat");
  utimesSync(beat, 1, 1);
  vi.advanceTimersToNextTimer();
  vi.useRealTimers();
  await expect.poll(() => statSync(beat).mtimeMs, { timeout: 60_000 }).toBeGreaterThan(1000);
  presence.end();
  expect(readdirSync(directory)).toEqual([]);
});

test("a sweep removes the files of a killed process, unless it is still named", async () => {
  const directory = scratch();
  const source = `import { showPresence } from "${new URL("../dist/index.js", import.meta.url)}";
    for (const scope of ["self", "family"]) showPresence(process.argv[1], scope);
    process.stdin.resume(); console.log("ready");`;
  const { pid, kill } = await start(process.execPath, "--input-type=module", "-e", source, directory);
  const [identity, files] = [identifyProcess(pid), readdirSync(directory)];
  await sweepPresence(directory, async () => []);
  await kill();
  await sweepPresence(directory, async () => [identity]);
  expect(readdirSync(directory)).toEqual(files);
  expect(files).not.toEqual([]);
  await sweepPresence(directory, async () => []);
  expect(readdirSync(directory)).toEqual([]);
});
