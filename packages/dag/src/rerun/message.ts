import type { Runtime } from "@dogged/core";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { topNodeOf } from "../run/state.js";
import { isWritingAgent, loadDagRun } from "./dag-run.js";
import type { RerunOptions } from "./request.js";

/** The options with the last agent node that changed files reset, and with `message` as its guidance. */
export async function withMessage(
  runtime: Runtime,
  parent: string,
  options: RerunOptions,
  message: string,
): Promise<RerunOptions> {
  const { state, input } = await loadDagRun(runtime.host, await runtime.resolve(parent));
  const agents = new Set(input.graph.nodes.filter(isWritingAgent).map(({ id }) => id));
  const [last] = Object.entries(state.data.nodes)
    .filter(([id, { changed }]) => changed?.length && agents.has(topNodeOf(id)))
    .sort(([, a], [, b]) => (b.endedAt ?? 0) - (a.endedAt ?? 0))
    .map(([id]) => topNodeOf(id));
  if (last === undefined) {
    throw new DoggedError(
      "invalid-input",
      `No agent of ${state.id} has changed a file, so none can take the message.`,
      {
        hint: `Name a node: ${PROGRAM} rerun ${state.id} --from NODE --prompt NODE="…"`,
      },
    );
  }
  const from = options.all ? undefined : [...new Set([...(options.from ?? []), last])];
  return { ...options, from, prompts: { ...options.prompts, [last]: message } };
}
