import { type Attempt, formatDuration, type Host } from "@dogged/core";
import { DoggedError, hasCode } from "@dogged/errors";
import { type Forge, type ForgeAdapter, ForgeError, gitea, github } from "@dogged/forge";
import { z } from "zod";
import type { ForgePlace } from "../data.js";

const adapterSchema = z.object({
  kind: z.string(),
  tokenVariables: z.array(z.string()),
  findToken: z.function(),
  connect: z.function(),
});

/** Those that plugins provide as `forges`, and then the built-in ones. */
export function adaptersOf({ registry }: Host): ForgeAdapter[] {
  const provided = registry.provided("forges");
  if (provided.every((adapter) => adapterSchema.safeParse(adapter).success))
    return [...(provided as ForgeAdapter[]), github, gitea];
  throw new DoggedError("invalid-plugin", "A plugin provides a forge that lacks a part of the contract.", {
    hint: "A forge needs `kind`, `tokenVariables`, `findToken` and `connect`.",
  });
}

function adapterOf(host: Host, { kind }: ForgePlace): ForgeAdapter {
  const adapter = adaptersOf(host).find((known) => known.kind === kind);
  if (adapter) return adapter;
  throw new DoggedError("unknown-forge", `No plugin brings the forge "${kind}".`, {
    hint: "Restore it in the config.",
  });
}

/** It is looked up whenever it is needed, and never stored. Throws `missing-token`. */
export async function tokenFor(host: Host, place: ForgePlace): Promise<string> {
  const adapter = adapterOf(host, place);
  const token = await adapter.findToken(place, host.env);
  if (token) return token;
  const signIn = adapter === github ? ", or sign in with `gh auth login`" : "";
  throw new DoggedError("missing-token", `There is no token for ${place.url}.`, {
    hint: `Set ${adapter.tokenVariables[0] ?? "one"} to a token that may write to ${place.repository}${signIn}.`,
  });
}

export async function connect(host: Host, place: ForgePlace): Promise<Forge> {
  return adapterOf(host, place).connect({ ...place, token: await tokenFor(host, place) });
}

const LONGEST_PAUSE_MS = 60_000;
const LONGEST_RATE_LIMIT_MS = 2 * 3_600_000;

/** Waits out a rate limit, and an outage of up to `maxOutageMs`. `work` must be safe to repeat. */
export async function retryInOutage<Value>(
  attempt: Attempt,
  maxOutageMs: number,
  work: () => Promise<Value>,
): Promise<Value> {
  const { clock, warn } = attempt.host;
  for (let waited = 0, limited = 0, pause = 1000; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    attempt.signal.throwIfAborted();
    try {
      return await work();
    } catch (error) {
      const isLimit = hasCode(error, "forge-rate-limited");
      if (!isLimit && !hasCode(error, "forge-unreachable")) throw error;
      const retryAt = error instanceof ForgeError ? error.retryAt : undefined;
      const delay = Math.max(pause, (retryAt ?? 0) - clock.now());
      if (isLimit) limited += delay;
      else waited += delay;
      if (limited > LONGEST_RATE_LIMIT_MS || waited > maxOutageMs) throw error;
      if (pause === 1000)
        warn(
          `The forge ${isLimit ? "limits its rate" : "does not answer"}. The next try is in ${formatDuration(delay)}.`,
        );
      await attempt.sleepUntil(clock.now() + delay, { atMostMs: delay, pollsFor: "the forge to answer again" });
    }
  }
}
