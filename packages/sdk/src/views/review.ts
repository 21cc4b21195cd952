// What the Review tab shows beside the change itself.
import { existsSync } from "node:fs";
import {
  childRunId,
  combined,
  defineOperation,
  type Evidence,
  isActive,
  isRunEvent,
  loadRun,
  type Runtime,
  type RunView,
  readSnapshots,
  runIdSchema,
  runIds,
  workOf,
} from "@dogged/core";
import { ignoring } from "@dogged/errors";
import type { TreePair } from "@dogged/workspace";
import { z } from "zod";
import type { SessionContext } from "../call.js";
import { handlingFor } from "../overrides.js";
import { FOR_PAGE } from "./artifacts.js";

/** A change that Dogged took back. */
export interface Undoing {
  /** The run that made it, which may be an earlier one or one inside, and the turn, node, call or task there. */
  readonly run: string;
  readonly part: string;
  readonly paths: readonly string[];
  /** They differ by that change. Its `patch` file holds it too. */
  readonly trees?: TreePair | undefined;
  readonly patch?: string | undefined;
}

export interface Review {
  /** Of the chosen part. That of the whole run is in its view. */
  readonly evidence?: Evidence | undefined;
  readonly undone: readonly Undoing[];
  /** They differ by what the run's worktree holds besides its change. `apply` would bring that too. */
  readonly besides?: TreePair | undefined;
}

async function besidesTheChange(context: SessionContext, view: RunView): Promise<TreePair | undefined> {
  const { runtime } = context;
  const { id, status, worktree, overview } = view;
  if (!worktree || isActive(status) || view.imported || !existsSync(worktree)) return undefined;
  const pairs: TreePair[] = [];
  for (const run of [id, ...(overview.lineage ?? [])]) {
    const earlier = await runtime.status(run).catch(ignoring("unknown-run"));
    if (earlier?.worktree !== worktree) break;
    pairs.unshift(...[(await handlingFor(context, earlier.kind).changes(runtime, run)) ?? []].flat());
  }
  const snapshots = await readSnapshots(runtime.host, id, worktree);
  const before = (await combined(snapshots, pairs))?.after;
  const after = before && (await snapshots.takeWith(before)).tree;
  return before && after && before !== after ? { before, after } : undefined;
}

/** With those of the runs inside it that keep a record apart, as a backlog's tasks do. */
async function undoneIn(runtime: Runtime, id: string, all: readonly string[], only?: string): Promise<Undoing[]> {
  const { host } = runtime;
  const kind = host.registry.runKind((await runtime.state(id)).kind);
  const found: Undoing[] = [];
  const seen = new Set<string>();
  for await (const { event } of runtime.events(id)) {
    if (!isRunEvent(event) || (event.type !== "step.changed" && event.type !== "step.started")) continue;
    const part = kind.partOf?.(event.step) ?? event.step.split("~", 1)[0] ?? "";
    if (only !== undefined && part !== only) continue;
    if (event.type === "step.changed") {
      if (event.undone?.length)
        found.push({ run: id, part, paths: event.undone, trees: event.patched, patch: event.patch });
      continue;
    }
    const inner = childRunId(id, event.step);
    if (seen.has(inner) || !all.includes(inner)) continue;
    seen.add(inner);
    if ((await runtime.state(inner)).undone.length > 0)
      found.push(...(await undoneIn(runtime, inner, all)).map((undoing) => ({ ...undoing, part })));
  }
  return [...new Map(found.map((undoing) => [undoing.patch ?? undoing, undoing])).values()];
}

export const review = defineOperation({
  name: "review",
  description:
    "What Dogged undid in a run and the runs before it, what else its worktree holds, and a part's evidence.",
  input: z.strictObject({ id: runIdSchema, part: z.string().min(1).optional().describe("Only this task") }),
  ...FOR_PAGE,
  async run({ id, part }, context: SessionContext): Promise<Review> {
    const { runtime } = context;
    const { host } = runtime;
    const view = await runtime.status(id);
    const { lineage = [] } = view.overview;
    const all = await runIds(host.project);
    const undone: Undoing[] = [];
    for (const run of [id, ...(part === undefined ? lineage : [])].reverse())
      undone.push(...((await undoneIn(runtime, run, all, part).catch(ignoring("unknown-run"))) ?? []));
    const parts = part === undefined ? [] : workOf(host, await loadRun(host, id)).parts;
    const besides = part === undefined ? await besidesTheChange(context, view) : undefined;
    return { evidence: parts?.find((each) => each.id === part)?.evidence, undone, besides };
  },
});
