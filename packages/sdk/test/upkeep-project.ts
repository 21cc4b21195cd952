import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { builtInDrivers } from "@dogged/agents";
import { runPaths } from "@dogged/core";
import { systemClock } from "@dogged/system";
import { type OnFinished, scratchDirectory, writeFiles } from "@dogged/testkit";
import { openDogged } from "../src/index.js";

const DAY = 86_400_000;
export const DONE = 'echo "GOAL: complete"';

export async function open(onFinished: OnFinished, files: Record<string, string> = {}, more = {}) {
  const [cwd, home] = [scratchDirectory(onFinished), scratchDirectory(onFinished)];
  writeFiles(cwd, files);
  // `doctor` asks each agent for its version, so stand-ins hide those of this machine.
  const bin = scratchDirectory(onFinished);
  for (const { name } of builtInDrivers) writeFileSync(join(bin, name), "#!/bin/sh\necho 9.0.0\n", { mode: 0o755 });
  const env = { PATH: `${bin}:${process.env.PATH}`, HOME: home, DOGGED_HOME: join(home, "state"), ...more };
  const warnings: string[] = [];
  const at = (days: number) => {
    const clock = {
      now: () => systemClock.now() + days * DAY,
      sleep: (ms: number, options = {}) => systemClock.sleep(Math.min(ms, 20), options),
    };
    return openDogged({ cwd, env, clock, onWarning: (text) => warnings.push(text) });
  };
  const dogged = await at(0);
  const goal = (id: string, agentCmd: string, rest = {}) =>
    dogged.goal({ id, objective: "work", checks: [`test -e ${id}.txt`], agentCmd, ...rest });
  const finish = (id: string, rest = {}) => goal(id, `echo "made by ${id}" > ${id}.txt; ${DONE}`, rest);
  return {
    dogged,
    at,
    cwd,
    home,
    warnings,
    goal,
    finish,
    paths: (id: string) => runPaths(dogged.runtime.host.project, id),
  };
}
