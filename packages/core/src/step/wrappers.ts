// Which launch wrappers a run is under.
import { DoggedError } from "@dogged/errors";
import type { Host } from "../contracts/host.js";
import type { LaunchWrapper, WrappedRun } from "../contracts/launch-wrapper.js";
import type { RunState } from "../contracts/run-state.js";

/** A run, with the names of the wrappers that it began with. */
type Run = WrappedRun & Pick<RunState, "executor" | "wrappers">;

export function wrappersOn(host: Host, run: Run): LaunchWrapper[] {
  return host.registry.launchWrappers.filter(
    (wrapper) => run.wrappers?.includes(wrapper.name) || (wrapper.appliesTo?.(run, host) ?? true),
  );
}

/** The same, but throws `launch-not-wrapped` if one is gone, or if the executor would start processes without them. */
export function wrappersFor(host: Host, run: Run): LaunchWrapper[] {
  const wrappers = wrappersOn(host, run);
  const gone = run.wrappers?.find((name) => !wrappers.some((wrapper) => wrapper.name === name));
  if (gone !== undefined) {
    const message = `Run ${run.id} began under the launch wrapper "${gone}", and does not go on without it.`;
    throw new DoggedError("launch-not-wrapped", message, {
      hint: "Restore its plugin and its settings in the config.",
    });
  }
  const [first] = wrappers;
  if (!first || host.executorAbilities.wrapsLaunches) return wrappers;
  const message = `The executor "${run.executor}" cannot apply the launch wrapper "${first.name}".`;
  const hint = "Use the local executor, or turn that wrapper off for this run.";
  throw new DoggedError("launch-not-wrapped", message, { hint });
}

/** Also throws if one of them cannot do its work. */
export async function checkedWrappersFor(host: Host, run: Run): Promise<LaunchWrapper[]> {
  const wrappers = wrappersFor(host, run);
  for (const wrapper of wrappers) await wrapper.check?.(host);
  return wrappers;
}

/** The host as a run under these wrappers sees it: they have a say in which agents it gets. */
export function hostUnder(host: Host, wrappers: readonly LaunchWrapper[]): Host {
  if (wrappers.length === 0) return host;
  const confined = wrappers.some(({ confinement }) => confinement !== undefined);
  return {
    ...host,
    async profile(request): ReturnType<Host["profile"]> {
      const profile = await host.profile({ ...request, confined });
      for (const agent of [profile.agent, ...profile.fallbacks])
        for (const wrapper of wrappers) await wrapper.checkAgent?.(agent, host);
      return profile;
    },
  };
}
