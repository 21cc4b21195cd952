import { defineOperation, isActive, runIdSchema } from "@dogged/core";
import { z } from "zod";
import type { SessionContext } from "../call.js";
import { handlingFor } from "../overrides.js";
import type { Session } from "../session.js";
import { storedRunIds } from "./polling.js";
import { type RunSummary, readSummary, summarize } from "./summary.js";

/** A run that was cleared or cannot be read is left out, and ends the chain of reruns. */
export interface Lineage {
  /** The first run, each rerun of it in turn, and this run among them. */
  readonly reruns: readonly RunSummary[];
  /** The run that this one is a part of. */
  readonly parent?: RunSummary | undefined;
  /** The runs that are a part of this one. */
  readonly children: readonly RunSummary[];
}

async function readable(session: Session, id: string | undefined): Promise<RunSummary | undefined> {
  const run = id === undefined ? undefined : await readSummary(session, id);
  return run && "status" in run ? run : undefined;
}

async function chainOf(session: Session, own: RunSummary): Promise<RunSummary[]> {
  const seen = new Set([own.id]);
  const walk = async (
    from: RunSummary,
    next: (run: RunSummary) => Promise<string | undefined>,
  ): Promise<RunSummary[]> => {
    const run = await readable(session, await next(from));
    if (!run || seen.has(run.id)) return [];
    seen.add(run.id);
    return [run, ...(await walk(run, next))];
  };
  const earlier = await walk(own, async ({ rerunOf }) => rerunOf);
  const later = await walk(own, async (run) =>
    isActive(run.status) ? undefined : handlingFor(session, run.kind).successor(session.runtime, run),
  );
  return [...earlier.reverse(), own, ...later];
}

export const lineage = defineOperation({
  name: "lineage",
  description: "The runs that a run reruns and is rerun by, and those around and inside it.",
  input: z.strictObject({ id: runIdSchema }),
  runField: "id",
  readOnly: true,
  callers: ["person", "step", "page"],
  command: false,
  async run({ id }, context: SessionContext): Promise<Lineage> {
    const { runtime } = context;
    const view = await runtime.status(id);
    const children: RunSummary[] = [];
    for (const inner of storedRunIds(runtime.host.project).filter((name) => name.startsWith(`${id}+`))) {
      const child = await readable(context, inner);
      if (child) children.push(child);
    }
    children.sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
    const reruns = await chainOf(context, summarize(view, context));
    return { reruns, parent: await readable(context, view.parent), children };
  },
});
