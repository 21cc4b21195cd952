// The remote, as git reaches it. No hook runs, as one could run an agent's code with the token at hand.
import { type Attempt, checkoutAt, outsideStep } from "@dogged/core";
import { DoggedError, hasCode, messageOf } from "@dogged/errors";
import { type Checkout, commitAt, isAncestor } from "@dogged/workspace";
import { z } from "zod";
import { type Destination, destinationSchema } from "../data.js";
import { pushUrlOf, withoutCredentials } from "./destination.js";
import { tokenFor } from "./forges.js";

const TIMEOUT_MS = 15 * 60_000;
const HELPER =
  '!f() { test "$1" = get && printf "username=x-access-token\\npassword=%s\\n" "$DOGGED_FORGE_TOKEN"; :; }; f';

/** Gives git the forge's token for that forge alone. The user's own helpers are left out, as they would store it. */
async function credentialsFor(
  { host }: Attempt,
  { url, forge }: Destination,
): Promise<{ args: string[]; env: Record<string, string> }> {
  const origin = URL.canParse(url) && new URL(url).origin;
  if (!forge || origin !== new URL(forge.url).origin) return { args: [], env: {} };
  const args = ["-c", "credential.helper=", "-c", `credential.${origin}.helper=${HELPER}`];
  return { args, env: { DOGGED_FORGE_TOKEN: await tokenFor(host, forge) } };
}

export interface Remote {
  readonly checkout: Checkout;
  /** Where a branch is on the remote, if it is there. */
  tipOf(branch: string): Promise<string | undefined>;
  /** The same, once this repository has that commit. No ref changes. */
  fetch(branch: string): Promise<string | undefined>;
  /** Never forced. */
  push(branch: string, commit: string): Promise<void>;
}

export async function openRemote(attempt: Attempt, destination: Destination): Promise<Remote> {
  const { remote, url } = destination;
  const checkout = checkoutAt(attempt.host);
  const pushUrl = await pushUrlOf(checkout, remote);
  const now = withoutCredentials(pushUrl);
  if (now !== url) {
    throw new DoggedError("remote-changed", `The remote ${remote} was ${url} when the run began, and is now ${now}.`, {
      hint: "An agent can change that, so check it with `git remote -v`. To go on with the address that it has then:",
    });
  }
  // A remote may fetch from another place than it pushes to.
  const source = (await checkout.text(["remote", "get-url", "--", remote])) === pushUrl ? remote : pushUrl;
  const { args, env } = await credentialsFor(attempt, destination);
  const git = async (...command: string[]): Promise<string> => {
    const timeout = AbortSignal.timeout(TIMEOUT_MS);
    try {
      return await checkout.text([...args, ...command], { env, signal: AbortSignal.any([attempt.signal, timeout]) });
    } catch (cause) {
      if (!hasCode(cause, "git-failed") && !timeout.aborted) throw cause;
      const said = withoutCredentials(messageOf(cause).replace(/^git .*? failed: /s, ""));
      const hint = `Check that \`git push ${remote}\` works from ${checkout.root}.`;
      throw new DoggedError("remote-failed", `The remote ${remote} (${url}) failed \`git ${command[0]}\`: ${said}`, {
        hint,
        cause,
      });
    }
  };
  const tipOf = async (branch: string): Promise<string | undefined> => {
    const lines = (await git("ls-remote", "--heads", "--", source, `refs/heads/${branch}`)).split("\n");
    return lines.map((line) => line.split("\t")).find(([, ref]) => ref === `refs/heads/${branch}`)?.[0];
  };
  return {
    checkout,
    tipOf,
    async fetch(branch): Promise<string | undefined> {
      const tip = await tipOf(branch);
      const quietly = ["--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap="];
      if (tip && !(await commitAt(checkout, tip))) await git("fetch", ...quietly, "--", source, `refs/heads/${branch}`);
      return tip;
    },
    async push(branch, commit): Promise<void> {
      await attempt.assertOwner();
      await git("push", "--no-follow-tags", "--recurse-submodules=no", "--", remote, `${commit}:refs/heads/${branch}`);
    },
  };
}

/** Brings the remote's branch forward to a commit. If it has others that this lacks, it stays, at `divergedAt`. */
export const pushStep = outsideStep({
  name: "delivery-push",
  input: z.object({ destination: destinationSchema, branch: z.string(), commit: z.string() }),
  value: z.object({ divergedAt: z.string().optional() }),
  async run({ destination, branch, commit }, attempt): Promise<{ divergedAt?: string }> {
    const remote = await openRemote(attempt, destination);
    for (let isRepeat = false; ; isRepeat = true) {
      const tip = await remote.fetch(branch);
      if (tip && (await isAncestor(remote.checkout, commit, tip))) return {};
      if (tip && !(await isAncestor(remote.checkout, tip, commit))) return { divergedAt: tip };
      try {
        await remote.push(branch, commit);
        return {};
      } catch (error) {
        // Someone may have pushed just now, or a push from before a crash may have arrived.
        if (isRepeat || !hasCode(error, "remote-failed")) throw error;
      }
    }
  },
});

const startSchema = z.object({ head: z.string(), onto: z.string(), isMerge: z.boolean() });

/**
 * Fetches a pull request's branch, and says what a round's work is compared with: a `base` that has yet to be merged,
 * or `since` if the branch is still at `ours`. Other people's commits are not the round's to answer for.
 */
export const fetchStep = outsideStep({
  name: "delivery-fetch",
  input: z.object({
    destination: destinationSchema,
    branch: z.string(),
    ours: z.string(),
    since: z.string(),
    base: z.string().optional(),
  }),
  value: startSchema,
  async run({ destination, branch, ours, since, base }, attempt): Promise<z.infer<typeof startSchema>> {
    const { fetch, checkout } = await openRemote(attempt, destination);
    const head = (await fetch(branch)) ?? ours;
    const baseTip = base === undefined ? undefined : await fetch(base);
    if (baseTip && !(await isAncestor(checkout, baseTip, head))) return { head, onto: baseTip, isMerge: true };
    return { head, onto: head === ours ? since : head, isMerge: false };
  },
});
