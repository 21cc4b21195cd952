import { withoutRepositoryVariables } from "@dogged/workspace";
import type { Environment } from "../contracts/driver.js";
import type { Host } from "../contracts/host.js";
import type { RunState } from "../contracts/run-state.js";
import { extensionsOf } from "../run/extensions.js";

/** What the agents and commands of a run inherit. `run` is the one that a user started. */
export function inheritedEnvironment({ env, registry }: Host, run: Pick<RunState, "extended">): Environment {
  const withheld = extensionsOf(registry, run).flatMap(({ extension, data }) => extension.withholds?.(data) ?? []);
  const usable = withoutRepositoryVariables(env);
  if (withheld.length === 0) return usable;
  return Object.fromEntries(Object.entries(usable).filter(([name]) => !withheld.includes(name)));
}
