import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { ifPresent } from "@dogged/system";
import type { Checkout } from "@dogged/workspace";

const HOOKS = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"] as const;
export type HookName = (typeof HOOKS)[number];

/** The programs that git would run for a commit in the user's checkout, where no agent's edit reaches them. */
export async function commitHooks(checkout: Checkout): Promise<Partial<Record<HookName, string>>> {
  const folder = resolve(checkout.root, await checkout.text(["rev-parse", "--git-path", "hooks"], { seesHooks: true }));
  const isProgram = (file: string): boolean => ((ifPresent(() => statSync(file), "ENOTDIR")?.mode ?? 0) & 0o111) !== 0;
  return Object.fromEntries(
    HOOKS.flatMap((name) => (isProgram(join(folder, name)) ? [[name, join(folder, name)]] : [])),
  );
}
