// How a run's extensions take part in its start, its resumes and its drive.
import { DoggedError, PROGRAM } from "@dogged/errors";
import { parseInput } from "@dogged/text";
import { type ExtensionData, type Outcome, outcomeSchema, type RunEvent } from "../contracts/events.js";
import type { Host } from "../contracts/host.js";
import type { ResumeRequest } from "../contracts/resume-request.js";
import type { PlannedRun, RunExtension } from "../contracts/run-extension.js";
import type { RunContext } from "../contracts/run-kind.js";
import { extensionsOf, storedPatch } from "../run/extensions.js";

type Options = Readonly<Record<string, unknown>>;

/** An extension's own options among all that were given. */
function optionsOf({ options: schema }: RunExtension, given: Options): unknown {
  const own = Object.entries(given).filter(([name, value]) => name in schema.shape && value !== undefined);
  return parseInput(schema, Object.fromEntries(own), `${PROGRAM} help`);
}

const unlessEmpty = (data: ExtensionData): ExtensionData | undefined =>
  Object.keys(data).length > 0 ? data : undefined;

function assertLoaded({ registry }: Host, id: string, extended: ExtensionData = {}): void {
  const gone = Object.keys(extended).find((wanted) => !registry.runExtensions.some(({ name }) => name === wanted));
  if (gone === undefined) return;
  throw new DoggedError("unknown-run-extension", `Run ${id} does not go on without the extension "${gone}".`, {
    hint: "Restore its plugin and its settings in the config.",
  });
}

/** What the extensions make of a new run. A rerun takes nothing from the config, as it goes by the run before it. */
export async function prepareExtensions(
  host: Host,
  run: PlannedRun<never>,
  given: Options = {},
  earlier?: ExtensionData,
): Promise<{ extended?: ExtensionData | undefined; commit?: string | undefined }> {
  assertLoaded(host, run.id, earlier);
  const asked = Object.entries(given).filter(([, value]) => value !== undefined);
  const extended: ExtensionData = {};
  let commit: string | undefined;
  for (const extension of host.registry.runExtensions) {
    // What the config has under a plugin's own name are its settings, and no option.
    const configured = earlier ? {} : { ...host.defaults.settings, [extension.name]: undefined };
    const options = { ...configured, ...Object.fromEntries(asked) };
    const stored = earlier?.[extension.name];
    const planned = { ...run, earlier: stored && extension.data.parse(stored) };
    const prepared = await extension.prepare(optionsOf(extension, options), planned, host);
    if (prepared) extended[extension.name] = JSON.parse(JSON.stringify(extension.data.parse(prepared.data)));
    commit ??= prepared?.commit;
  }
  return { extended: unlessEmpty(extended), commit };
}

/** The patches that a resume brings, if any. */
export async function resumeExtensions(
  { host, state, input }: Pick<RunContext, "host" | "state" | "input">,
  { options = {}, amendments }: ResumeRequest,
): Promise<ExtensionData | undefined> {
  assertLoaded(host, state.id, state.extended);
  const patches: ExtensionData = {};
  for (const extension of state.parent ? [] : host.registry.runExtensions) {
    const stored = state.extended?.[extension.name];
    const run = { state, input, amendments, data: stored && extension.data.parse(stored) };
    const patch = await extension.resume?.(optionsOf(extension, options), run, host);
    if (patch) patches[extension.name] = storedPatch(patch);
  }
  return unlessEmpty(patches);
}

const drivingOf = ({ host, state }: RunContext): ReturnType<typeof extensionsOf> =>
  extensionsOf(host.registry, state).filter(({ extension }) => extension.drive);

/** Stops a run that nobody drives. Success is then only its kind's, and the extensions have their work still to do. */
export function concludeExtended(run: RunContext, outcome: Outcome): void {
  const record = (event: RunEvent): void => run.record(event);
  const names = outcome.status === "succeeded" ? drivingOf(run).map(({ extension }) => extension.name) : [];
  if (names.length > 0) record({ type: "run.worked", ...outcome });
  const message = [outcome.message, `Its ${names.join(" and ")} is still to come.`].filter(Boolean).join(" ");
  const paused = { status: "paused", reason: "requested", message, hint: `${PROGRAM} resume ${run.state.id}` } as const;
  record({ type: "run.stopped", ...(names.length > 0 ? paused : outcome) });
}

/** Drives a run's kind inside its extensions. */
export function driveExtended(run: RunContext, driveKind: () => Promise<Outcome>): Promise<Outcome> {
  const record = (event: RunEvent): void => run.record(event);
  const driving = drivingOf(run);
  if (driving.length === 0) return driveKind();
  let drive = async (): Promise<Outcome> => {
    const outcome = run.state.worked ?? (await driveKind());
    if (outcome.status === "succeeded" && !run.state.worked) record({ type: "run.worked", ...outcome });
    return outcome;
  };
  for (const { extension } of driving) {
    const { name } = extension;
    const work = drive;
    drive = async () =>
      outcomeSchema.parse(
        await extension.drive?.({
          run,
          work,
          get data(): unknown {
            return extension.data.parse(run.state.extended?.[name]);
          },
          update: (patch, news) => record({ type: "run.extended", extended: { [name]: storedPatch(patch) }, news }),
        }),
      );
  }
  return drive();
}
