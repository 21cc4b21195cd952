import type { RunView } from "@dogged/core";
import { withSuccessor } from "../overrides.js";
import type { Session } from "../session.js";
import { measured } from "./measure.js";
import { withNextSteps } from "./outstanding.js";

/** Completes a view with what the run's own journal cannot know: its size, its rerun, and what is left to do with its work. */
export async function currentView(session: Session, view: RunView): Promise<RunView> {
  const sized = await measured(session, view);
  const followed = await withSuccessor(session, sized);
  return followed === sized ? withNextSteps(sized, session.runtime.host.warn) : followed;
}
