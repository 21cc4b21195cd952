import { relative } from "node:path";
import { DoggedError } from "@dogged/errors";
import type { Invocation } from "./invocation.js";
import { inert } from "./output.js";

export async function initWorkflows(invocation: Invocation, flags: object): Promise<number> {
  const [flag] = Object.keys(flags);
  if (flag) throw new DoggedError("usage", `--${flag} goes with --host.`, { hint: `dogged init --host pi --${flag}` });
  const { dogged } = invocation;
  return invocation.show(await dogged.initWorkflows({}), ({ created }) => {
    const lines = created.map((file) => `Created ${relative(dogged.cwd, file)}`);
    const done = lines.length > 0 ? lines.join("\n") : "Every shipped workflow is in .dogged/workflows already.";
    return inert(`${done}\nTry one: dogged run feature --arg task="…" --dry-run`);
  });
}
