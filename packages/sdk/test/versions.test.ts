import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertUsable } from "@dogged/core";
import { scratchDirectory } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { openDogged } from "../src/index.js";

/** A machine whose only program is a `pi` that runs `script`. */
async function withPi(script: string) {
  const home = scratchDirectory(onTestFinished);
  const [bin, cwd] = [join(home, "bin"), join(home, "project")];
  for (const directory of [bin, cwd]) mkdirSync(directory);
  writeFileSync(join(bin, "pi"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const warnings: string[] = [];
  const env = { HOME: home, PATH: bin, DOGGED_HOME: join(home, "state") };
  const dogged = await openDogged({ cwd, env, onWarning: (message) => warnings.push(message) });
  const { host } = dogged.runtime;
  const findings = async () => (await dogged.doctor({})).findings.filter(({ area }) => area === "agents").slice(1);
  return { warnings, findings, start: async () => assertUsable(await host.profile({}), {}, host) };
}

test.each([
  ["echo 1.10.0", [{ level: "ok", message: "pi 1.10.0" }]],
  ["echo 0.100.0 >&2", [{ level: "ok", message: "pi 0.100.0" }]],
  ["echo v0.98.2", [{ level: "note", message: expect.stringContaining("no MCP tools") }]],
  ["echo 0.80.3", [{ level: "problem", fix: expect.stringContaining("npm install") }, { level: "note" }]],
  ["exit 1", [{ level: "note", message: "pi does not tell its version." }]],
])("doctor reports the version that `%s` gives", async (script, expected) => {
  expect(await (await withPi(script)).findings()).toMatchObject(expected);
});

test("a run is refused a version with which nothing works, and warned once of a lesser fault", async () => {
  await expect((await withPi("echo 0.9.0")).start()).rejects.toMatchObject({ code: "unsupported-by-agent" });
  const { start, warnings } = await withPi("echo 0.80.4");
  await Promise.all([start(), start()]);
  expect(warnings).toEqual([expect.stringContaining("pi 0.80.4 is older than 0.99.0")]);
});
