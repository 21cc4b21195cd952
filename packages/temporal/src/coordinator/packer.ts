import type { CallOrigin, Wrapping } from "@dogged/core";
import { createSemaphore } from "@dogged/scheduler";
import { packTransferCommit, treeWithout } from "@dogged/workspace";
import { type Folder, JOB_FILE, type Job, type Work } from "../protocol.js";

interface Link {
  readonly trees: Record<Folder, string>;
  /** The workspace's snapshot, before files were withheld. */
  readonly whole: string;
  readonly commit: string;
}

function jobOf(work: Work, { workspace, artifacts, root, setup }: CallOrigin): Job {
  const command = work.call.setup ?? setup.command;
  return {
    work,
    workspace: { path: workspace.root, rules: workspace.rules },
    artifacts: { path: artifacts.root, rules: artifacts.rules },
    root,
    setup: command ? { command, timeoutMs: setup.timeoutMs } : undefined,
  };
}

/**
 * Makes the commit of a job. A run's snapshots form a chain, so that git sends only what has changed. Each job hangs
 * off that chain, so that no worker fetches the prompts of the others.
 */
export class Packer {
  private readonly latest = new Map<string, Link>();
  private readonly line = createSemaphore(1);

  async pack(work: Work, origin: CallOrigin, wrapping?: Wrapping): Promise<string> {
    const [workspace, artifacts] = await Promise.all([
      origin.inTurn(origin.workspace, () => origin.workspace.take()),
      origin.inTurn(origin.artifacts, () => origin.artifacts.take()),
    ]);
    const { trees, commit: parent } = await this.line.run(() => this.link(origin, workspace.tree, artifacts.tree));
    const files = { [JOB_FILE]: JSON.stringify({ ...jobOf(work, origin), wrapping }) };
    return packTransferCommit(origin.workspace.store, { trees, files, parent });
  }

  private async link(
    { run, withheld, workspace: { store } }: CallOrigin,
    whole: string,
    artifacts: string,
  ): Promise<Link> {
    const latest = this.latest.get(run);
    if (latest?.whole === whole && latest.trees.artifacts === artifacts) return latest;
    const workspace = latest?.whole === whole ? latest.trees.workspace : await treeWithout(store, whole, withheld);
    const trees = { workspace, artifacts };
    const link = { trees, whole, commit: await packTransferCommit(store, { trees, parent: latest?.commit }) };
    this.latest.set(run, link);
    return link;
  }
}
