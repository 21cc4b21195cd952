import { defineOperation, runIdSchema, runIds } from "@dogged/core";
import { z } from "zod";
import type { SessionContext } from "../call.js";
import { successorOf } from "../overrides.js";
import type { Session } from "../session.js";
import { FOR_PAGE } from "./artifacts.js";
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
  const chain = [own];
  const isNew = (run: RunSummary | undefined): run is RunSummary => !!run && chain.every(({ id }) => id !== run.id);
  const earlier = (run: RunSummary): Promise<RunSummary | undefined> => readable(session, run.rerunOf);
  const later = async (run: RunSummary): Promise<RunSummary | undefined> =>
    readable(session, await successorOf(session, run));
  for (let run = await earlier(own); isNew(run); run = await earlier(run)) chain.unshift(run);
  for (let run = await later(own); isNew(run); run = await later(run)) chain.push(run);
  return chain;
}

export const lineage = defineOperation({
  name: "lineage",
  description: "The runs that a run reruns and is rerun by, and those around and inside it.",
  input: z.strictObject({ id: runIdSchema }),
  ...FOR_PAGE,
  async run({ id }, context: SessionContext): Promise<Lineage> {
    const { runtime } = context;
    const view = await runtime.status(id);
    const children: RunSummary[] = [];
    for (const inner of (await runIds(runtime.host.project)).filter((name) => name.startsWith(`${id}+`))) {
      const child = await readable(context, inner);
      if (child) children.push(child);
    }
    children.sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
    const reruns = await chainOf(context, summarize(view, context));
    return { reruns, parent: await readable(context, view.parent), children };
  },
});
