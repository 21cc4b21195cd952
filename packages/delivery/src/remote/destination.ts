import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { checkoutAt, type Host } from "@dogged/core";
import { DoggedError, hasCode, messageOf } from "@dogged/errors";
import { forgeSettingsSchema, locateForge, type Repository } from "@dogged/forge";
import type { Checkout } from "@dogged/workspace";
import type { Destination } from "../data.js";
import { settingsOf } from "../options.js";
import { adaptersOf, connect } from "./forges.js";

async function chooseRemote(checkout: Checkout, asked: string | undefined): Promise<string> {
  const remotes = (await checkout.text(["remote"])).split("\n").filter(Boolean);
  const [only] = remotes.length === 1 ? remotes : [];
  const name = asked ?? (await checkout.ask(["config", "remote.pushDefault"])) ?? only ?? "origin";
  if (remotes.includes(name)) return name;
  throw new DoggedError("missing-remote", `The repository has no remote named ${name}, so nothing could be pushed.`, {
    hint: `Add it with \`git remote add ${name} URL\`, or name another as delivery.remote in .dogged/config.yaml.`,
  });
}

/** A token may stand alone in an address, where no mask would know it for one. */
export const withoutCredentials = (text: string): string => text.replace(/(https?:\/\/)[^/\s]*@/gi, "$1");

/** Where a push to the remote goes. It may hold credentials. */
export const pushUrlOf = (checkout: Checkout, remote: string): Promise<string> =>
  checkout.text(["remote", "get-url", "--push", "--", remote]);

/** Says what about the remote is not as a user may expect. */
export async function warnOfRemote(host: Host, { remote }: Destination): Promise<void> {
  const checkout = checkoutAt(host);
  if (/https?:\/\/(?:[^/\s:]*:[^/\s]+|[^/\s]{20,})@/i.test(await pushUrlOf(checkout, remote)))
    host.warn(
      `The address of the remote ${remote} holds a token, which an agent can read. Take it out with \`git remote set-url\`.`,
    );
  const hook = await checkout.text(["rev-parse", "--git-path", "hooks/pre-push"], { seesHooks: true });
  if (existsSync(resolve(checkout.root, hook)))
    host.warn(
      "Your pre-push hook will not run, as it would have the token. If it uploads files, as Git LFS does, run it yourself afterwards.",
    );
}

/** The remote, and its forge if that is known. It asks nothing of either. */
export async function findDestination(host: Host): Promise<Destination> {
  const checkout = checkoutAt(host);
  const remote = await chooseRemote(checkout, settingsOf(host).remote);
  const url = withoutCredentials(await pushUrlOf(checkout, remote));
  const settings = forgeSettingsSchema.parse(host.defaults.settings?.forge ?? {});
  // The address as it is written names the forge even where git is told to go another way.
  const written = (await checkout.ask(["config", `remote.${remote}.url`])) ?? url;
  const found = locateForge(written, settings, adaptersOf(host)) ?? locateForge(url, settings, adaptersOf(host));
  return { remote, url, forge: found && { kind: found.adapter.kind, url: found.url, repository: found.repository } };
}

/** Throws if the forge would not take the work. One that does not answer now may do so later, so that is a warning. */
export async function checkAccess(host: Host, { forge: place }: Destination, branch: string): Promise<void> {
  if (!place) return;
  let repository: Repository;
  try {
    repository = await (await connect(host, place)).repository();
  } catch (error) {
    if (!hasCode(error, "forge-unreachable", "forge-rate-limited")) throw error;
    return host.warn(`${messageOf(error)} It is tried again when there is something to push.`);
  }
  assertNotDefault(repository, branch);
  if (repository.canPush) return;
  throw new DoggedError("forge-refused", `The token may not write to ${place.repository} on ${place.url}.`, {
    hint: "Use a token with write access, or leave out --pr.",
  });
}

function assertNotDefault({ defaultBranch }: Repository, branch: string): void {
  if (branch !== defaultBranch) return;
  throw new DoggedError("invalid-branch", `${branch} is the forge's default branch, so a push would skip the review.`, {
    hint: `Give --branch another name. To start from ${branch}, add --base ${branch}.`,
  });
}

export function noForgeError({ remote, url }: Destination, need: string): DoggedError {
  return new DoggedError(
    "unknown-forge",
    `${need} needs a forge, and the remote ${remote} (${url}) is on none that is known.`,
    {
      hint: "Put `forge: { kind: gitea }` or `forge: { kind: github }` in .dogged/config.yaml.",
    },
  );
}
