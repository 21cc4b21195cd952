import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchDirectory, until } from "@dogged/testkit";
import { createRedactor, plainText } from "@dogged/text";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { excerptOf } from "../../src/executor/excerpt.js";
import { isCallAlive, readCommandOutput } from "../../src/executor/index.js";
import { harness } from "./harness.js";

describe("a command", () => {
  it("has an empty stdin and its own directory, gives clean output, and runs once", async () => {
    const script = 'printf . >> runs; cat; echo "$PWD"; printf "\\033[1m$OWN_TOKEN" >&2; exit 3';
    const call = harness().command(script, { env: { OWN_TOKEN: "another-secret" } });
    const result = await call.run();
    expect(result).toMatchObject({ outcome: "exited", exitCode: 3, stdout: `${call.cwd}\n`, stderr: "[redacted]" });
    expect(await call.run()).toEqual(result);
    expect(call.read("runs")).toBe(".");
  });

  it("says why it did not run to its end", async () => {
    const { command } = harness();
    expect(await command("sleep 100", { timeoutMs: 20 }).run()).toMatchObject({ outcome: "timeout" });
    expect(await command("kill -9 $$").run()).toMatchObject({ outcome: "exited", exitCode: null, signal: "SIGKILL" });
    expect(await command("true", { cwd: "/no/such/directory" }).run()).toMatchObject({
      outcome: "not-started",
      stderr: expect.stringContaining("/no/such/directory"),
    });
    const call = command("sleep 100");
    const { result, abort } = call.start();
    await until(() => isCallAlive(call.directory));
    abort();
    expect(await result).toMatchObject({ outcome: "cancelled" });
  });

  it("keeps its whole stdout, to be read up to a limit", async () => {
    const call = harness().command("printf 'aé'; head -c 20000 /dev/zero | tr '\\0' x");
    await call.run();
    const whole = { text: `aé${"x".repeat(20_000)}`, truncated: false };
    expect(await readCommandOutput(call.directory, { maxBytes: 20_003 })).toEqual(whole);
    expect(await readCommandOutput(call.directory, { maxBytes: 2 })).toEqual({ text: "a", truncated: true });
  });
});

describe("the useful part of long output", () => {
  const redact = createRedactor({ A_TOKEN: "SECRETsecretSECRET" });
  function excerpt(text) {
    const path = join(scratchDirectory(onTestFinished), "stdout");
    writeFileSync(path, text);
    return excerptOf(path, (raw) => redact(plainText(raw)));
  }
  const lines = (count, make) => Array.from({ length: count }, (_, index) => `${make(index)}\n`).join("");
  const passes = (count) => lines(count, (index) => `ok ${index} - reports an error when it has failed`);

  it.each([200, 50_000])("has the start, a failure among %i passes with its details, and the end", async (count) => {
    const failure = "\x1b[31mnot ok\x1b[0m 7 - adds\n  expected: 3\n  actual: 4\n";
    const text = await excerpt(`> npm test\n${passes(count)}${failure}${passes(count)}# fail 1\n`);
    expect(text).toMatch(
      /^> npm test\n.*\[…\].*not ok 7 - adds\n {2}expected: 3\n {2}actual: 4\n.*\[…\].*# fail 1\n$/s,
    );
  });

  it("prefers a test's verdict to errors that were merely logged", async () => {
    const noise = lines(2000, (index) => `ERROR connection ${index} refused`);
    expect(await excerpt(`${noise}--- FAIL: TestAdd\n  got 4\n${noise}`)).toContain("--- FAIL: TestAdd\n  got 4");
  });

  it("finds a failure wherever the reading is cut", async () => {
    const filler = (bytes) => `${"x".repeat(63)}\n`.repeat(Math.floor(bytes / 64));
    const chunk = 256 * 1024;
    for (const offset of [-1100, -128, -64, 0, 64, 1100]) {
      const failure = `${"y".repeat(50)} AssertionError: the one ${"y".repeat(50)}\n`;
      for (const text of [
        filler(chunk + offset) + failure + filler(2 * chunk),
        filler(2 * chunk) + failure + filler(chunk + offset),
      ]) {
        expect((await excerpt(text)).split(failure)).toHaveLength(2);
      }
    }
  });

  it("is bounded, ends as the output does, and holds no piece of a secret", async () => {
    const unit = fc.constantFrom("x", "é😀\n", "FAIL a\n", "Error: b ", "\n", "SECRETsecretSECRET", "\x1b[0m", "\r");
    const runs = fc.array(fc.tuple(unit, fc.constantFrom(1, 7, 300, 5000, 40_000)), { maxLength: 5 });
    const property = fc.asyncProperty(runs, async (parts) => {
      const text = await excerpt(`${parts.map(([part, count]) => part.repeat(count)).join("")}end`);
      expect(text.length).toBeLessThanOrEqual(6000);
      expect(text).toMatch(/end$/);
      expect(text).not.toMatch(/SEC|RET|sec|ret|\ufffd/);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});
