import { type Clock, systemClock, workTime } from "@dogged/system";
import type { ProcessEntry } from "./process-table.js";
import { type ProcessTree, send } from "./process-tree.js";

// A process that waits in the kernel, such as the parent of a paused vfork, may never show as paused.
const FREEZE_ROUNDS = 20;
const LONGEST_WAIT_MS = 50;

export interface EndOptions {
  readonly graceMs: number;
  readonly clock?: Clock | undefined;
  /** Awaited before the SIGTERMs and before the SIGKILLs. */
  beforeSignals?(): Promise<void>;
  /** Called whenever the tree is waited for; throwing gives up. */
  beforeWait?(): void;
}

/** Ends every member of a tree. Returns a description of those that this user may not signal, if there are any. */
export async function endTree(tree: ProcessTree, options: EndOptions): Promise<string | undefined> {
  const { graceMs, clock = systemClock, beforeSignals, beforeWait } = options;
  let refused: number[] = [];

  const look = (): ProcessEntry[] => {
    const members = tree.look();
    refused = members.map((member) => member.pid).filter((pid) => send(pid, 0) === "refused");
    return members.filter((member) => !refused.includes(member.pid));
  };

  /** Pauses the tree first, so that no member can fork a child and die before that child is seen. */
  const signalAll = async (signal: NodeJS.Signals): Promise<number> => {
    let members = look();
    for (let round = 0; round < FREEZE_ROUNDS; round++) {
      for (const group of tree.groups()) send(-group, "SIGSTOP");
      for (const member of members) send(member.pid, "SIGSTOP");
      if (round > 0) await systemClock.sleep(1);
      members = look();
      if (members.every((member) => member.state === "paused")) break;
    }
    for (const member of members) send(member.pid, signal);
    for (const member of members) send(member.pid, "SIGCONT");
    return members.length;
  };

  const wait = (round: number): Promise<void> => {
    beforeWait?.();
    return systemClock.sleep(Math.min(2 ** round, LONGEST_WAIT_MS));
  };
  const mayLive = (): boolean => look().length > 0 || tree.groups().length > 0;

  if (mayLive()) {
    await beforeSignals?.();
    await signalAll("SIGTERM");
    const deadline = workTime(clock) + graceMs;
    for (let round = 0; look().length > 0 && workTime(clock) < deadline; round++) await wait(round);
    if (mayLive()) {
      await beforeSignals?.();
      for (let round = 0; (await signalAll("SIGKILL")) > 0; round++) await wait(round);
    }
  }
  return refused.length > 0 ? `EPERM: not allowed to end process ${refused.join(", ")}` : undefined;
}
