// What a run is to deliver, settled before anything is spent.
import { type Host, type Patch, type PlannedRun, PROGRAM, planBranch, type ResumedRun } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { z } from "zod";
import { type DeliveryData, type Destination, dataSchema } from "./data.js";
import type { DeliveryOptions } from "./options.js";
import { checkAccess, findDestination, noForgeError } from "./remote/destination.js";
import { adaptersOf } from "./remote/forges.js";

const defaultBranch = (run: string): string => `${PROGRAM}/${run.replace(/\.(?=\.|$|lock$)/g, "-")}`;

/** The variables that hold a forge's token, under whatever name. */
function tokenVariables(host: Host): string[] {
  const names = adaptersOf(host).flatMap((adapter) => adapter.tokenVariables);
  const tokens = names.flatMap((name) => host.env[name] ?? []).filter((token) => token.length >= 8);
  const copies = Object.keys(host.env).filter((name) => tokens.some((token) => host.env[name]?.includes(token)));
  return [...new Set([...names, ...copies])];
}

/** A config that has broken since the run began names no forge, so the one that it named then stands. */
async function destinationFor(host: Host, followUp: boolean | undefined, known?: Destination): Promise<Destination> {
  const found = await findDestination(host);
  const destination = { ...found, forge: found.forge ?? (known?.url === found.url ? known.forge : undefined) };
  if (followUp && !destination.forge) throw noForgeError(destination, "--follow-up");
  await checkAccess(host, destination);
  return destination;
}

/** A rerun goes on from the commit of the run before it, or in that run's worktree if it made none. */
function forRerun(earlier: DeliveryData): { data: DeliveryData; commit: string } | undefined {
  const { plan: before, withheld, destination, followUp, branches, shipped } = earlier;
  if (shipped) return undefined;
  const tip = branches.find(({ name }) => name === before.name)?.commit;
  const plan = tip ? { ...before, start: tip, found: tip } : before;
  return { data: dataSchema.parse({ plan, withheld, destination, followUp }), commit: plan.start };
}

export async function prepareDelivery(
  options: DeliveryOptions,
  run: PlannedRun<DeliveryData>,
  host: Host,
): Promise<{ data: DeliveryData; commit?: string } | undefined> {
  if (run.earlier) return forRerun(run.earlier);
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
  const destination = pr ? await destinationFor(host, followUp) : undefined;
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
export const shipmentSchema = z.object({ before: z.string(), after: z.string(), base: z.string() });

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
  const isInOwnWorktree = data && !data.shipped && !state.worktree?.removed && options.base === undefined;
  const plan = await planBranch(host, branch, isInOwnWorktree ? data.plan.start : base);
  if (isInOwnWorktree) return { plan: { ...data.plan, name: plan.name, found: plan.found } };
  const isSame = data?.shipped && plan.start === data.plan.start;
  return { plan, shipped: { ...shipment, base }, version: (data?.version ?? 0) + (isSame ? 0 : 1) };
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
  const withheld = [...new Set([...(data?.withheld ?? []), ...tokenVariables(host)])];
  // After a crash nobody has looked at the remote's address, so the stored one stands.
  if (!state.outcome && !ship && !options.pr && !options.followUp) {
    if (data?.destination) await checkAccess(host, data.destination);
    return { withheld };
  }
  const isPushed = options.pr || followUp || data?.destination;
  return {
    ...(shipment && (await planShipment(options, run, shipment, host))),
    ...(isPushed && { destination: await destinationFor(host, followUp, data?.destination) }),
    ...(state.worked && Object.keys(amendments).length > 0 && { amendments: { ...data?.amendments, ...amendments } }),
    ...{ withheld, followUp, roundsSeen: data?.rounds ?? 0 },
  };
}
