import { fail } from "node:assert/strict";
import { systemClock } from "@dogged/system";
import type { Forge, ForgeAdapter, NewPullRequest, PullRequest } from "../types.js";
import type { TestRepository } from "./subject.js";

export interface RuleContext {
  readonly adapter: ForgeAdapter;
  readonly forge: Forge;
  readonly repository: TestRepository;
}

/** Rules by name. */
export type Rules = Readonly<Record<string, (context: RuleContext) => Promise<void>>>;

export const FILE = "notes.txt";

/** Commits five lines to `FILE` on a branch, and opens its pull request. */
export async function propose(
  { forge, repository }: RuleContext,
  head: string,
  changes: Partial<NewPullRequest> = {},
): Promise<PullRequest> {
  await repository.push(head, { [FILE]: `${head}\n`.repeat(5) });
  return forge.openPullRequest({ head, base: "main", title: `Add ${head}`, body: "Why.", draft: false, ...changes });
}

/** Waits for what a forge works out in the background. The limit only turns a hang into a failure. */
export async function pullRequestOnce(
  forge: Forge,
  number: number,
  holds: (pull: PullRequest) => boolean,
): Promise<PullRequest> {
  const deadline = systemClock.now() + 90_000;
  for (;;) {
    const pull = await forge.pullRequest(number);
    if (holds(pull)) return pull;
    if (systemClock.now() > deadline) fail(`${holds} stays false of ${JSON.stringify(pull)}`);
    await systemClock.sleep(50);
  }
}
