import { relative } from "node:path";
import { DoggedError } from "@dogged/errors";
import type { Invocation } from "./invocation.js";
import { inert } from "./output.js";

export async function initProject(invocation: Invocation, flags: object): Promise<number> {
  const [flag] = Object.keys(flags);
  if (flag) throw new DoggedError("usage", `--${flag} goes with --host.`, { hint: `dogged init --host pi --${flag}` });
  const { dogged } = invocation;
  return invocation.show(await dogged.init({}), ({ agents, check, setup, wroteConfig, created }) => {
    const unwritten = setup && !wroteConfig ? " (not written, as there is a config already)" : "";
    const lines = [
      `Agents: ${agents.join(", ") || "none found"}`,
      `Test command: ${check ?? "none found"}`,
      `Worktree set-up: ${setup ?? "none found"}${unwritten}`,
      ...created.map((file) => `Created ${relative(dogged.cwd, file)}`),
      ...(created.length > 0 ? [] : ["The config and the shipped workflows are in .dogged already."]),
      `Try: dogged goal "make the tests pass"${check ? "" : ' --check "COMMAND"'}`,
    ];
    return inert(lines.join("\n"));
  });
}
