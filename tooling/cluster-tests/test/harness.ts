import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { identifyProcess } from "@dogged/system";
import { scratchDirectory, until } from "@dogged/testkit";
import { inject, type TestContext } from "vitest";
import { createFleet } from "../src/fleet.js";

export const REMOTELY = ["--executor", "temporal"];

/** Shell: notes this start and its machine. */
export const COUNT = 'echo "$DOGGED_STEP $MACHINE" >> "$STAGE/starts"';

/** Shell: notes its pid, and waits until it is released or its test is over. */
export const HOLD = 'echo $$ >> "$STAGE/held"; while [ -d "$STAGE" ] && [ ! -e "$STAGE/go" ]; do sleep 0.05; done';

export const isAlive = (pid: string) => identifyProcess(Number(pid)) !== undefined;

export const workflow = (nodes: object) => JSON.stringify({ name: "flow", nodes });

/** A fleet with one project, whose config has `config`. */
export function cluster(
  { onTestFinished }: TestContext,
  files: Record<string, string>,
  { config = {}, address = inject("address") } = {},
) {
  const base = scratchDirectory(onTestFinished);
  const fleet = createFleet(base, address);
  onTestFinished(() => fleet.close());
  const settings = { ...config, temporal: { lostAfter: "10s", ...config.temporal } };
  const project = fleet.project("coordinator", { ".dogged/config.yaml": JSON.stringify(settings), ...files });
  const lines = (name: string) => {
    const path = join(fleet.stage, name);
    return existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
  };
  return {
    ...fleet,
    ...project,
    base,
    lines,
    json: async (...args: string[]) => JSON.parse((await project.dogged([...args, "--json"]).done).stdout),
    /** Waits until `status` has this text. Each look is a process, so they are spaced out. */
    statusShows: (text: string) =>
      until(async () => (await project.dogged(["status", "last"]).done).stdout.includes(text) || sleep(500)),
    read: (path: string) => readFileSync(join(project.root, path), "utf8"),
    exists: (path: string) => existsSync(join(project.root, path)),
    touch: (name: string) => writeFileSync(join(fleet.stage, name), ""),
    /** The line of a file of the stage with this number, once it is there. */
    reached: (name: string, number = 1) => until(() => lines(name)[number - 1]),
  };
}
