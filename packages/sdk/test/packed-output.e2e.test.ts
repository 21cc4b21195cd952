import { cpSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runPaths } from "@dogged/core";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, test } from "vitest";
import { openDogged } from "../src/index.js";

const ITEMS = 110;
const nodes = {
  agent: { prompt: "Say hello." },
  loud: { run: "yes loud | head -c 1100000" },
  all: {
    needs: ["agent", "loud"],
    each: Array.from({ length: ITEMS }, (_, index) => index),
    do: { run: "echo out $N; echo err $N >&2", env: { N: "{{ index }}" } },
  },
  // Keeps the files as they were before the packing.
  copy: { needs: ["all"], run: 'cp -R "$DOGGED_ARTIFACTS/../attempts" "$HOME/before"' },
  ask: { needs: ["copy"], approval: "Go on?" },
  last: { needs: ["ask"], run: "echo after the packing" },
};

test("a run of many steps packs their output as it stops, and its logs read as before", async ({ onTestFinished }) => {
  const [cwd, home] = [scratchDirectory(onTestFinished), scratchDirectory(onTestFinished)];
  writeFiles(cwd, { "w.json": JSON.stringify({ nodes }) });
  const env = { PATH: process.env.PATH, HOME: home, DOGGED_HOME: join(home, "state") };
  const dogged = await openDogged({ cwd, env, onWarning: () => undefined });
  const { directory, artifacts } = runPaths(dogged.runtime.host.project, "w");
  const attempts = join(directory, "attempts");
  const filesIn = (folder: string) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => statSync(join(folder, path)).isFile());
  const logs = async (options = {}) => {
    const entries = [];
    for await (const entry of dogged.logs({ id: "w", prompts: true, ...options })) entries.push(entry);
    return entries.filter(({ type }) => type !== "host").map(({ type, text }) => `${type}: ${text}`);
  };

  const agentCmd = "cat > /dev/null; printf 'héllo\\r\\nagain'";
  expect((await dogged.run({ file: "w.json", id: "w", agentCmd })).status).toBe("awaiting-approval");
  expect(filesIn(attempts).length).toBeLessThan(filesIn(join(home, "before")).length / 5);
  expect(filesIn(artifacts).filter((path) => path.endsWith("answer.md"))).toHaveLength(102);
  const packed = await logs();
  expect(packed).toEqual(expect.arrayContaining(["stdout: out 109", "stderr: err 0"]));
  expect(packed.join()).toMatch(/prompt: .*Say hello.*héllo.*again/s);
  expect(await logs({ follow: true })).toEqual(packed);

  // As a crash between the pack and the deletion leaves it, with a later pack that has no index yet.
  cpSync(join(home, "before"), attempts, { recursive: true });
  writeFileSync(join(attempts, "packs", "cut-off.data"), "half");
  expect(await logs()).toEqual(packed);
  rmSync(join(attempts, "agent.1/agent/1/stdout"));
  expect(await logs()).toEqual(packed);

  await dogged.approve({ id: "w", node: "ask" });
  expect((await dogged.wait({ id: "w" })).status).toBe("succeeded");
  expect(filesIn(attempts).length).toBeLessThan(ITEMS / 2);
  const whole = [...packed, "stdout: after the packing"];
  expect(await logs()).toEqual(whole);
  const { file } = await dogged.export({ id: "w" });
  await dogged.clear({ id: "w" });
  await dogged.import({ file });
  expect(await logs()).toEqual(whole);
});
