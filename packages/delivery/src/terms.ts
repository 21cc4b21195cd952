// What a run is to deliver, settled before anything is spent.
import { isDeepStrictEqual } from "node:util";
import { checkoutAt, type Host, type Patch, type PlannedRun, PROGRAM, planBranch, type ResumedRun } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { assertMovable } from "@dogged/workspace";
import { z } from "zod";
import { type DeliveryData, type Destination, dataSchema } from "./data.js";
import type { DeliveryOptions } from "./options.js";
import { checkAccess, findDestination, noForgeError, warnOfRemote } from "./remote/destination.js";
import { adaptersOf } from "./remote/forges.js";

const defaultBranch = (run: string): string => `${PROGRAM}/${run.replace(/\.(?=\.|$|lock$)/g, "-")}`;

/** The variables that hold a forge's token, under whatever name. */
function tokenVariables(host: Host, earlier?: DeliveryData): string[] {
  const names = adaptersOf(host).flatMap((adapter) => adapter.tokenVariables);
  const tokens = names.flatMap((name) => host.env[name] ?? []).filter((token) => token.length >= 8);
  const copies = Object.keys(host.env).filter((name) => tokens.some((token) => host.env[name]?.includes(token)));
  return [...new Set([...(earlier?.withheld ?? []), ...names, ...copies])];
}

async function newDestination(
  host: Host,
  branch: string,
  followUp: boolean | undefined,
  found: Destination,
): Promise<Destination> {
  if (followUp && !found.forge) throw noForgeError(found, "--follow-up");
  await checkAccess(host, found, branch);
  return found;
}

/**
 * An agent can change the remote's address, and the token must not follow it. So another address counts only after the
 * run has stopped over the remote or the forge. A config that has broken names no forge, so the known one stands.
 */
async function destinationOnResume(
  host: Host,
  { state, data }: ResumedRun<DeliveryData>,
  branch: string,
  followUp: boolean | undefined,
): Promise<Destination> {
  const [known, now] = [data?.destination, await findDestination(host)];
  const found = { ...now, forge: now.forge ?? (known?.url === now.url ? known.forge : undefined) };
  const isSame = known?.url === found.url && (!known.forge || isDeepStrictEqual(known.forge, found.forge));
  if (known && !isSame && !/^(remote|forge)-/.test(state.outcome?.reason ?? "")) return known;
  if (!known) await warnOfRemote(host, found);
  return newDestination(host, branch, followUp, found);
}

/** A rerun goes on from the commit of the run before it, or in that run's worktree if it made none. */
async function forRerun(
  host: Host,
  earlier: DeliveryData,
): Promise<{ data: DeliveryData; commit: string } | undefined> {
  const { plan: before, destination, followUp, branches, shipped } = earlier;
  if (shipped) return undefined;
  await assertMovable(checkoutAt(host), before.name);
  if (destination) await checkAccess(host, destination, before.name);
  const tip = branches.find(({ name }) => name === before.name)?.commit;
  const plan = tip ? { ...before, start: tip, found: tip } : before;
  const withheld = tokenVariables(host, earlier);
  return { data: dataSchema.parse({ plan, withheld, destination, followUp }), commit: plan.start };
}

/** A follow-up adds to the branch that has the earlier work, and to its pull request. `commit` counts if that is gone. */
async function forFollowUp(
  host: Host,
  earlier: DeliveryData,
  branch: string,
  commit: string | undefined,
): Promise<{ data: DeliveryData; commit: string }> {
  const { destination, followUp } = earlier;
  const { start, found } = await planBranch(host, branch, commit);
  if (destination) await checkAccess(host, destination, branch);
  const plan = { ...earlier.plan, name: branch, start, found };
  return {
    data: dataSchema.parse({ plan, withheld: tokenVariables(host, earlier), destination, followUp }),
    commit: start,
  };
}

export async function prepareDelivery(
  options: DeliveryOptions,
  run: PlannedRun<DeliveryData>,
  host: Host,
): Promise<{ data: DeliveryData; commit?: string } | undefined> {
  if (run.earlier && options.branch) return forFollowUp(host, run.earlier, options.branch, options.base);
  if (run.earlier) return forRerun(host, run.earlier);
  const { branch, base, followUp, pr = followUp } = options;
  const isAsked = (name: keyof DeliveryOptions): boolean =>
    Boolean(options[name]) && options[name] !== host.defaults.settings?.[name];
  const refuse = (message: string, hint: string): never => {
    throw new DoggedError("invalid-input", message, { hint });
  };
  if (run.readOnly && (["branch", "pr", "followUp"] as const).some(isAsked))
    refuse("A read-only run has nothing to commit.", "Leave out --branch, --pr and --follow-up.");
  if (!branch && !pr && !run.branch && isAsked("base"))
    refuse("--base says where a branch starts.", "Add --branch NAME or --pr.");
  if (run.readOnly || (!branch && !pr && !run.branch)) return undefined;
  const plan = run.branch ?? (await planBranch(host, branch ?? defaultBranch(run.id), base));
  const destination = pr ? await newDestination(host, plan.name, followUp, await findDestination(host)) : undefined;
  if (destination) await warnOfRemote(host, destination);
  const terms = {
    plan,
    destination,
    followUp: pr && followUp,
    withheld: tokenVariables(host),
    ownCommits: run.branch && true,
  };
  return { data: dataSchema.parse(terms), ...(!run.branch && { commit: plan.start }) };
}

/** What `ship` tells a resume: the snapshots around the run's work, and the commit that it began at. */
const shipmentSchema = z.object({ before: z.string(), after: z.string(), base: z.string() });

/** The branch and the files of a `ship`, or of a resume after one that failed. Work that is committed stays so. */
async function planShipment(
  options: DeliveryOptions,
  run: ResumedRun<DeliveryData>,
  shipment: z.infer<typeof shipmentSchema>,
  host: Host,
): Promise<Patch<DeliveryData>> {
  const { state, data } = run;
  const { branch = data?.plan.name ?? defaultBranch(state.id), base = data?.shipped?.base ?? shipment.base } = options;
  if (data?.ownCommits || data?.committed) {
    if (options.base === undefined && branch === data.plan.name) return {};
    if (options.base === undefined && data.committed) {
      const { name, found } = await planBranch(host, branch);
      return { plan: { ...data.plan, name, found } };
    }
    throw new DoggedError("already-committed", `The work of ${state.id} is committed already, for ${data.plan.name}.`, {
      hint: `Leave out --base${data.ownCommits ? " and --branch" : ""}.`,
    });
  }
  // A worktree that is still there may hold an agent's mending.
  const isGone = data?.shipped
    ? ["does-not-apply", "checks-fail"].includes(state.outcome?.reason ?? "")
    : state.worktree?.removed;
  const goesOn = data && !isGone && options.base === undefined;
  const plan = await planBranch(host, branch, goesOn ? data.plan.start : base);
  if (goesOn) return { plan: { ...data.plan, name: plan.name, found: plan.found } };
  return { plan, shipped: { ...shipment, base }, version: (data?.version ?? 0) + 1, stopped: undefined };
}

/** What a resume can change for a goal that mends the work. */
const AMENDABLE = ["checks", "allowEdit", "agent", "model", "agentCmd"];

export async function resumeDelivery(
  options: DeliveryOptions,
  run: ResumedRun<DeliveryData>,
  host: Host,
): Promise<Patch<DeliveryData> | undefined> {
  const { state, data } = run;
  const { ship, ...asked } = run.amendments ?? {};
  const amendments = Object.fromEntries(Object.entries(asked).filter(([name]) => AMENDABLE.includes(name)));
  const shipment = state.worked && (shipmentSchema.optional().parse(ship) ?? (state.outcome && data?.shipped));
  const followUp = options.followUp ?? data?.followUp;
  const isOver = state.outcome?.status === "succeeded";
  const asksMore = ship || followUp || (options.pr && !data?.destination);
  if ((!data && !shipment) || (isOver && !asksMore)) return undefined;
  const withheld = tokenVariables(host, data);
  // After a crash nobody has looked at the remote's address, so the stored one stands.
  if (!state.outcome && !ship && !options.pr && !options.followUp) {
    if (data?.destination) await checkAccess(host, data.destination, data.plan.name);
    return { withheld };
  }
  const isPushed = options.pr || followUp || data?.destination;
  const planned = shipment ? await planShipment(options, run, shipment, host) : {};
  const branch = (planned.plan ?? data?.plan)?.name ?? "";
  // Another branch is no answer to a question about this one.
  const reasons = branch === data?.plan.name ? [...data.resumedAfter, state.outcome?.reason ?? []].flat() : [];
  return {
    ...{ ...planned, resumedAfter: [...new Set(reasons)] },
    ...(isPushed && { destination: await destinationOnResume(host, run, branch, followUp) }),
    ...(state.worked && Object.keys(amendments).length > 0 && { amendments: { ...data?.amendments, ...amendments } }),
    ...{ withheld, followUp, roundsSeen: data?.rounds ?? 0 },
  };
}
