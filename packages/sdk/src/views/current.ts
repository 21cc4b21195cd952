import type { RunView } from "@dogged/core";
import { withSuccessor } from "../overrides.js";
import type { Session } from "../session.js";
import { measured } from "./measure.js";
import { withOutstanding } from "./outstanding.js";

/** What can be done with finished work does not depend on the kind of run that did it. */
function withNextSteps(view: RunView): RunView {
  const { status, parent, imported, readOnly, size, outstanding, overview } = view;
  if (status !== "succeeded" || parent || imported || readOnly || !size?.files) return view;
  const actions = [...overview.actions, ...(outstanding?.work ? ["ship"] : []), "revise"];
  return { ...view, overview: { ...overview, actions } };
}

/** Completes a view with what the run's own journal cannot know: its size, its rerun, and what is left to do with its work. */
export async function currentView(session: Session, view: RunView): Promise<RunView> {
  const sized = await measured(session, view);
  const followed = await withSuccessor(session, sized);
  return followed === sized ? withNextSteps(await withOutstanding(sized, session.runtime.host.warn)) : followed;
}
