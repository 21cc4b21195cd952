import { expect, test } from "vitest";
import { currentProcess, identifyProcess, livenessOf, type ProcessIdentity } from "../src/index.js";
import { start } from "./support.js";

async function sleeper(title = "sleeper") {
  const source = "process.title = process.argv[1]; process.stdin.resume(); console.log('ready')";
  const started = await start(process.execPath, "-e", source, title);
  return { ...started, identity: identifyProcess(started.pid) as ProcessIdentity };
}

test("a process has the same identity from inside and from outside", async () => {
  const source = `import { currentProcess } from "${new URL("../dist/index.js", import.meta.url)}";
    process.stdin.resume(); console.log(JSON.stringify(currentProcess()));`;
  const { pid, first } = await start(process.execPath, "--input-type=module", "-e", source);
  expect(identifyProcess(pid)).toEqual(JSON.parse(first));
});

test("a process is alive while it runs or is suspended, and dead once killed", async () => {
  const { child, pid, identity, kill } = await sleeper();
  expect(livenessOf(identity)).toBe("alive");
  child.kill("SIGSTOP");
  expect(livenessOf(identity)).toBe("alive");
  await kill();
  expect(livenessOf(identity)).toBe("dead");
  expect(identifyProcess(pid)).toBeUndefined();
});

test("a name that looks like status fields does not confuse it", async () => {
  const { identity } = await sleeper("a) Z 1 (b");
  expect(livenessOf(identity)).toBe("alive");
  expect(identity.start).not.toMatch(/^0?$/);
});

test("a reused pid and an earlier boot are dead; another host is unknown", async () => {
  for (const identity of [currentProcess(), (await sleeper()).identity]) {
    expect(livenessOf(identity)).toBe("alive");
    expect(livenessOf({ ...identity, start: "1" })).toBe("dead");
    expect(livenessOf({ ...identity, boot: "earlier" })).toBe("dead");
    expect(livenessOf({ ...identity, host: "elsewhere", boot: "other" })).toBe("unknown");
  }
});

test("a zombie has ended", async () => {
  // `cat` takes the shell's place, and never waits for the shell's child.
  const { child, first } = await start("/bin/sh", "-c", "sleep 600 & echo $!; exec cat");
  const pid = Number(first);
  await new Promise((resolve) => {
    child.stdout.once("data", resolve);
    child.stdin.write("\n");
  });
  process.kill(pid, "SIGKILL");
  await expect.poll(() => identifyProcess(pid), { timeout: 60_000 }).toBeUndefined();
  expect(process.kill(pid, 0)).toBe(true);
});
