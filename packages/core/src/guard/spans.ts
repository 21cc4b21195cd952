import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { outputPaths } from "@dogged/supervisor";
import { currentProcess, suspensionsSoFar, systemClock, wasSuspendedSince } from "@dogged/system";
import { headMarkSchema, markHead, nestedRepositories, type Snapshots, type TreePair } from "@dogged/workspace";
import { z } from "zod";
import { closingScript } from "../closing-script.js";
import type { Witness } from "../contracts/executor.js";
import type { Attempt } from "../contracts/step-type.js";
import { logActivity, positionIn } from "../store/activity.js";
import { replaceFile } from "../store/json-files.js";
import { projectPaths, runPaths } from "../store/paths.js";
import { CLOSING_FILE, type Closing, type ClosingPlace, momentSchema, readClosing, recordClosing } from "./closing.js";
import { linkedFiles } from "./linked-files.js";
import { mayWrite, type Policy } from "./policy.js";

/** The key of the note that lists an attempt's openings. */
const OPENINGS = "openings";

const openingsSchema = z.array(
  momentSchema.extend({
    /** The directory of the process, relative to the attempt's. Empty for work that no keeper watches. */
    process: z.string(),
    head: headMarkSchema.optional(),
    /** Its entry in the activity log, if it may write. */
    work: z.string().optional(),
    /** The hashes of files that protected links lead to, and that no snapshot covers. */
    linked: z.record(z.string(), z.string()).optional(),
  }),
);
type Opening = z.infer<typeof openingsSchema>[number];

/** A snapshot of this runner's, and how often the runner had been suspended before it. */
type Look = z.infer<typeof momentSchema> & { readonly suspensions: number };

/** A time in which a step's processes were at work. */
export interface Span {
  readonly opening: Opening;
  readonly closing: Closing;
}

export const hashOf = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);

/** A journal of format 1 may have the files before a task, or before a goal's step, under another key. */
async function earlierOpening(attempt: Attempt): Promise<Opening | undefined> {
  const startSchema = z.object({ tree: z.string().optional(), head: headMarkSchema.optional() });
  const start = await attempt.recall("start", startSchema);
  const tree = start?.tree || (await attempt.recall("before", z.string()));
  return tree ? { tree, head: start?.head, process: "", position: 0, at: 0 } : undefined;
}

/** Joins spans that overlap, or between which nothing changed. */
function joined(spans: readonly Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans) {
    const last = result.at(-1);
    const follows = last?.closing.tree === span.opening.tree && last.closing.late === span.closing.late;
    if (!last || !(follows || span.opening.at < last.closing.at)) result.push(span);
    else {
      const closing = span.closing.at >= last.closing.at ? span.closing : last.closing;
      const late = last.closing.late ?? span.closing.late;
      result[result.length - 1] = { opening: last.opening, closing: { ...closing, late } };
    }
  }
  return result;
}

const rulesFiles = new WeakMap<Snapshots, string>();

/** Takes a snapshot as each process of an attempt begins and ends. Safe to repeat after a crash. */
export class Spans implements Witness {
  readonly snapshots: Snapshots;
  readonly policy: Policy;
  /** The activity log, and the directory of the attempt. */
  readonly log: string;
  readonly directory: string;
  private readonly attempt: Attempt;
  private loading: Promise<Opening[]> | undefined;
  private readonly closings = new Map<string, Closing>();
  /** A snapshot of this runner's that the next process can begin with, as nothing has been waited for since. */
  private latest: Look | undefined;
  /** By process, the `suspensions` of its opening. */
  private readonly suspensions = new Map<string, number>();
  private isWatchingInPlace = false;
  private readonly arrivals: TreePair[] = [];

  constructor(attempt: Attempt, snapshots: Snapshots, policy: Policy) {
    this.attempt = attempt;
    this.snapshots = snapshots;
    this.policy = policy;
    this.log = projectPaths(attempt.host.project).activity;
    this.directory = runPaths(attempt.host.project, attempt.runId).attempt(attempt);
  }

  openings(): Promise<Opening[]> {
    this.loading ??= (async () => {
      const noted = await this.attempt.recall(OPENINGS, openingsSchema);
      const earlier = noted ? undefined : await earlierOpening(this.attempt);
      return noted ?? (earlier ? [earlier] : []);
    })();
    return this.loading;
  }

  async beginInPlace(): Promise<void> {
    if (!(await this.openings()).some(({ process }) => process === "")) {
      this.isWatchingInPlace = true;
      await this.open("");
    }
  }

  arrived(work: TreePair): void {
    this.arrivals.push(work);
  }

  async begin(directory: string): Promise<Awaited<ReturnType<Witness["begin"]>>> {
    const { root, store } = this.snapshots;
    const place = this.placeOf(await this.open(relative(this.directory, directory)));
    return { script: closingScript(), args: [JSON.stringify(place), root, store, this.rulesFile()] };
  }

  async renew(directory: string): Promise<boolean> {
    const process = relative(this.directory, directory);
    const mark = this.suspensions.get(process);
    const opening = (await this.openings()).find((known) => known.process === process);
    if (!opening || mark === undefined || !(await wasSuspendedSince(mark))) return false;
    await this.recordOpening(process, opening.work, await this.look());
    return true;
  }

  async end(directory: string): Promise<void> {
    const process = relative(this.directory, directory);
    const opening = (await this.openings()).find((known) => known.process === process);
    if (!opening) return;
    const place = this.placeOf(opening);
    const suspensions = suspensionsSoFar();
    // One that the keeper has had taken may be of any age.
    const isOwn = !existsSync(place.file);
    const closing = await recordClosing(this.snapshots, place);
    this.closings.set(process, closing);
    this.latest = isOwn ? { ...closing, suspensions } : undefined;
  }

  /** Call it once no process of the attempt runs. They are in order, and none overlaps another. */
  async all(): Promise<Span[]> {
    const openings = await this.openings();
    const spans: Span[] = [];
    for (const [index, opening] of openings.entries()) {
      const { process, work } = opening;
      const place = this.placeOf(opening);
      const recorded = this.closings.get(process) ?? readClosing(place.file);
      const hasStarted = process === "" || existsSync(outputPaths(join(this.directory, process)).stdout);
      const next = openings[index + 1];
      const isPrompt = process === "" && this.isWatchingInPlace;
      if (recorded) spans.push({ opening, closing: recorded });
      else if (hasStarted && !next)
        spans.push({ opening, closing: await recordClosing(this.snapshots, place, isPrompt ? undefined : true) });
      else {
        if (work !== undefined) logActivity(this.log, { type: "end", id: work });
        if (hasStarted && next) spans.push({ opening, closing: { ...next, late: true } });
      }
    }
    return joined(spans.flatMap((span) => (span.closing.late ? this.aroundArrivals(span) : [span])));
  }

  /** What arrived from another machine is the step's, however long its runner was gone. */
  private aroundArrivals({ opening, closing }: Span): Span[] {
    const spans: Span[] = [];
    let start = opening;
    for (const { before, after } of this.arrivals) {
      const arrival = { ...opening, tree: before, position: closing.position, at: closing.at };
      spans.push({ opening: start, closing: { ...closing, tree: before } });
      spans.push({ opening: arrival, closing: { ...closing, tree: after, late: undefined } });
      start = { ...arrival, tree: after };
    }
    return [...spans, { opening: start, closing }];
  }

  private async open(process: string): Promise<Opening> {
    const { attempt, snapshots, policy, log } = this;
    const openings = await this.openings();
    const { root } = snapshots;
    const work = mayWrite(policy) ? randomUUID() : undefined;
    if (work) {
      logActivity(log, {
        type: "work",
        id: work,
        root,
        attempt: this.directory,
        name: `the step "${attempt.step}" of run ${attempt.runId}`,
        process: process === "" ? currentProcess() : join(this.directory, process),
        writes: policy.writes,
        protection: policy.protection && hashOf(policy.protection),
      });
    }
    const isBusy = openings.some((other) => !this.closings.has(other.process));
    const look = (!isBusy && this.latest) || (await this.look());
    this.latest = undefined;
    return this.recordOpening(process, work, look);
  }

  private async recordOpening(process: string, work: string | undefined, look: Look): Promise<Opening> {
    const { attempt, snapshots, policy, log } = this;
    const { tree, position, at, suspensions } = look;
    const openings = await this.openings();
    const undoes = policy.protection ?? policy.readOnly === "undo";
    const head = undoes ? await markHead(snapshots.root, nestedRepositories(snapshots.rules)) : undefined;
    const linked = policy.protection && (await linkedFiles(snapshots, tree, policy.protection, attempt.host));
    const opening: Opening = { tree, position, at, process, head, work, linked };
    // An earlier opening of the same process was never followed by its start.
    const again = openings.findIndex((other) => other.process === process);
    const [unused] = again === -1 ? [] : openings.splice(again, 1);
    if (unused?.work && unused.work !== work) logActivity(log, { type: "end", id: unused.work });
    openings.push(opening);
    this.suspensions.set(process, suspensions);
    await attempt.note(OPENINGS, openings, { withNextCall: true });
    return opening;
  }

  private async look(): Promise<Look> {
    const [position, suspensions] = [positionIn(this.log), suspensionsSoFar()];
    return { tree: (await this.snapshots.take()).tree, position, at: systemClock.now(), suspensions };
  }

  private placeOf({ process, work }: Opening): ClosingPlace {
    return { file: join(this.directory, process, CLOSING_FILE), log: this.log, work };
  }

  /** The rules in a file of the run, for a process that has no journal to read them from. */
  private rulesFile(): string {
    const { attempt, snapshots } = this;
    const known = rulesFiles.get(snapshots);
    if (known) return known;
    const { directory } = runPaths(attempt.host.project, attempt.runId);
    const file = join(directory, `rules-${hashOf(snapshots.rules)}.json`);
    replaceFile(file, JSON.stringify(snapshots.rules));
    rulesFiles.set(snapshots, file);
    return file;
  }
}
