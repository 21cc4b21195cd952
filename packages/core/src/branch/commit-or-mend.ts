import type { ChildResult } from "../task/child-step.js";
import type { TaskRun } from "../task/progress.js";
import type { Fault } from "./commit-work.js";
import { subjectFrom } from "./goal-on-work.js";

const MOST_MENDS = 3;

/** What one try at a commit came to. `again`: nothing is wrong with the work, but the try must be repeated. */
export type CommitTry<Done> = { readonly done: Done } | { readonly fault: Fault } | "again";

/** Each function is given the number of the try, from 1, with which it names its steps. */
export interface Mending<Done> {
  /** `subject`: what an agent has written after a hook refused the message. It is the agent's text. */
  commit(turn: number, subject: string | undefined): Promise<CommitTry<Done>>;
  /** Runs a goal that mends the fault, and throws if that does not succeed. */
  mend(turn: number, fault: Fault): Promise<ChildResult>;
  /** Throws the first time that a try comes here. When it is replayed, a person has looked at the files. */
  stopOnce(turn: number, fault: Fault): Promise<void>;
}

/** Tries to commit, and has an agent mend what is in the way. After three mends a person must look. It can be replayed. */
export async function commitOrMend<Done>(run: TaskRun, work: Mending<Done>): Promise<Done> {
  let subject: string | undefined;
  for (let turn = 1, faults = 0; ; turn++) {
    const tried = await work.commit(turn, subject);
    if (tried === "again") continue;
    if ("done" in tried) return tried.done;
    const { fault } = tried;
    if (++faults % (MOST_MENDS + 1) === 0) {
      await work.stopOnce(turn, fault);
      // The person may have mended it, so a commit comes before another agent. Only a goal looks for conflict markers.
      if (fault.cause !== "conflicts") continue;
    }
    const child = await work.mend(turn, fault);
    if (fault.cause === "message") subject = subjectFrom(run, child) ?? subject;
  }
}
