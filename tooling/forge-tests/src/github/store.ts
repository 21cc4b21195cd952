import { spawnSync } from "node:child_process";
import type { ForgeCheck } from "@dogged/forge";
import type { ReviewRequest } from "@dogged/forge/testing";
import { GIT_ENV } from "../git.js";

export interface Stamp {
  readonly id: number;
  readonly at: string;
}

/** An issue, or with `pull` a pull request. */
export interface Issue extends Stamp {
  readonly number: number;
  readonly user: string;
  title: string;
  body: string | null;
  state: "open" | "closed";
  readonly labels: string[];
  readonly comments: (Stamp & { readonly user: string; readonly body: string })[];
  readonly pull?: Pull;
}

export interface Pull {
  readonly head: string;
  /** Whose repository the head is in. */
  readonly headOwner: string;
  base: string;
  /** Where the head was when the pull request was last open. */
  commit: string;
  draft: boolean;
  merged: boolean;
  /** The two commits that were last asked about, and whether they merge once that is known. */
  tried?: { readonly commits: string; mergeable?: boolean };
  readonly reviews: Review[];
}

export interface Review extends Stamp {
  readonly user: string;
  readonly body: string;
  state: string;
  readonly lines: (Stamp & NonNullable<ReviewRequest["lines"]>[number])[];
}

export interface CheckRun {
  readonly name: string;
  /** Without one, it is still running. */
  readonly conclusion?: "success" | "failure" | "neutral" | "cancelled" | "skipped" | "timed_out" | "action_required";
  readonly output?: { readonly title?: string; readonly summary?: string; readonly text?: string };
  /** Makes it a job of Actions, in a run of that workflow that is its own. */
  readonly job?: { readonly workflow: number; readonly event?: string; readonly log?: string };
}

/** What the stand-in knows. Branches and merges are those of a real bare repository. */
export class Store {
  readonly issues: Issue[] = [];
  readonly statuses: (Stamp & Omit<ForgeCheck, "id"> & { readonly commit: string })[] = [];
  readonly runs: (Stamp & CheckRun & { readonly commit: string })[] = [];
  readonly bare: string;
  #count = 0;
  #branches: string[] | undefined;

  constructor(bare: string) {
    this.bare = bare;
  }

  /** Each is a second later than the last. */
  stamp(): Stamp {
    const id = ++this.#count;
    return { id, at: new Date(Date.UTC(2026, 0, 1, 0, 0, id)).toISOString().replace(".000", "") };
  }

  add(issue: Pick<Issue, "user" | "title" | "body" | "pull">): Issue {
    const added: Issue = {
      ...this.stamp(),
      number: this.issues.length + 1,
      state: "open",
      labels: [],
      comments: [],
      ...issue,
    };
    this.issues.push(added);
    return added;
  }

  /** Undefined when git says no. */
  git(...args: string[]): string | undefined {
    const { status, stdout, stderr } = spawnSync("git", args, { cwd: this.bare, env: GIT_ENV, encoding: "utf8" });
    if (status !== 0 && status !== 1) throw new Error(`git ${args.join(" ")} failed: ${stderr}`);
    return status === 0 ? stdout.trim() : undefined;
  }

  /** The branches are read once for each request, as nothing else happens in this process meanwhile. */
  tip(branch: string): string | undefined {
    if (!this.#branches) {
      this.#branches = this.git("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads")?.split("\n");
      queueMicrotask(() => {
        this.#branches = undefined;
      });
    }
    return this.#branches?.find((line) => line.startsWith(`refs/heads/${branch} `))?.split(" ")[1];
  }

  /** Undefined when they conflict. */
  mergedTree({ base, commit }: Pull): string | undefined {
    return this.git("merge-tree", "--write-tree", `refs/heads/${base}`, commit);
  }
}
