import { feedbackRules } from "./feedback.js";
import { pullRequestRules } from "./pull-requests.js";
import { repositoryRules } from "./repository.js";
import type { ConformanceCase, ConformanceSubject } from "./subject.js";

export type * from "./subject.js";

/** What every adapter must do, as cases for any test runner. */
export function forgeConformance({ adapter, createRepository }: ConformanceSubject): ConformanceCase[] {
  return Object.entries({ ...repositoryRules, ...pullRequestRules, ...feedbackRules }).map(([name, rule]) => ({
    name,
    async run(): Promise<void> {
      const repository = await createRepository();
      await rule({ adapter, repository, forge: adapter.connect(repository.connection) });
    },
  }));
}
