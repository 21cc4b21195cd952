import { createSemaphore, type Semaphore } from "@dogged/scheduler";

// Other processes are kept out by the workspace's lease. This covers a run and the runs inside it.
const lines = new Map<string, Semaphore>();

/** Runs `work` while no merge into `root`, and no snapshot that must not see half of one, is under way. */
export async function inWorkspaceTurn<Value>(root: string, work: () => Promise<Value>): Promise<Value> {
  const line = lines.get(root) ?? createSemaphore(1);
  lines.set(root, line);
  try {
    return await line.run(work);
  } finally {
    if (line.inUse === 0 && lines.get(root) === line) lines.delete(root);
  }
}
