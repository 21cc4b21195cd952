// The journal knows a run's time only as of its last event. The time since then is in a small file that the runner
// writes each second, and in what the keeper notes of each process, which may work on without a runner.
import { join, relative } from "node:path";
import { messageOf } from "@dogged/errors";
import { timeWorked } from "@dogged/supervisor";
import { workTime } from "@dogged/system";
import { z } from "zod";
import type { Host } from "../contracts/host.js";
import type { RunState } from "../contracts/run-state.js";
import { readRecord, replaceFile } from "../store/json-files.js";
import { processDirectories, projectPaths, runPaths } from "../store/paths.js";
import { isWorking } from "./state.js";

/** The run's time at one moment, and that of each call under way, by its directory below that of all runs. */
const noteSchema = z.object({ timeMs: z.number(), calls: z.record(z.string(), z.number()) });

/** By how much the calendar may differ from working time between two events, before the journal is told. */
const TOLERANCE_MS = 250;

const timeWorkedBy = (call: string): number =>
  processDirectories(call).reduce((sum, path) => sum + timeWorked(path), 0);

function callsOf({ project }: Host, { id, open }: RunState): string[] {
  const [{ runs }, { call: directoryOf }] = [projectPaths(project), runPaths(project, id)];
  return Object.values(open).flatMap((step) => step.calls.map(({ call }) => relative(runs, directoryOf(step, call))));
}

/** All the time that a run is known to have worked. With `hasRunner`, its calls are left to that runner. */
export function timeSoFar(host: Host, state: RunState, hasRunner: boolean = false): number {
  if (state.outcome) return state.timeMs;
  const { timeMs = 0, calls = {} } = readRecord(runPaths(host.project, state.id).time, noteSchema) ?? {};
  const since = (hasRunner ? [] : [...Object.keys(calls), ...callsOf(host, state)]).reduce(
    (most, call) => Math.max(most, timeWorkedBy(join(projectPaths(host.project).runs, call)) - (calls[call] ?? 0)),
    0,
  );
  return Math.max(state.timeMs, timeMs + since);
}

/** An owner's count of its run's working time. */
export class TimeSheet {
  /** Those of the runs that are being driven inside this one. */
  readonly inner: Set<TimeSheet> = new Set();
  /** How many of its steps wait for a time at which they go on by themselves. */
  sleepers = 0;
  /** The working time at this owner's last event. */
  private eventAt: number | undefined;
  private noted = "";
  private hasWarned = false;

  constructor(
    private readonly host: Host,
    private readonly state: RunState,
    isNew: boolean,
  ) {
    if (isNew) this.eventAt = workTime(host.clock);
  }

  get timeMs(): number {
    return this.state.timeMs + this.sinceEvent(workTime(this.host.clock));
  }

  /** False while it waits for nothing but a person. */
  get needsMachine(): boolean {
    return isWorking(this.state) || this.sleepers > 0 || [...this.inner].some((sheet) => sheet.needsMachine);
  }

  /** To be called for each event. Gives the time worked since the last one, if the calendar does not tell it. */
  correction(at: number): number | undefined {
    const now = workTime(this.host.clock);
    const worked = this.sinceEvent(now);
    const [isFirst, isTrue] = [this.eventAt === undefined, this.agreesWithCalendar(at, worked)];
    this.eventAt = now;
    if (!isFirst && isTrue) return undefined;
    // The run's processes may have worked while this one was suspended, or before it took over.
    const ms = Math.max(worked, timeSoFar(this.host, this.state) - this.state.timeMs);
    return isFirst && ms === 0 ? undefined : ms;
  }

  /** Whether the calendar has jumped since the last event, or this process has stood still. */
  get isOff(): boolean {
    const { clock } = this.host;
    return !this.agreesWithCalendar(clock.now(), this.sinceEvent(workTime(clock)));
  }

  /** A failure costs only what a crash would then lose, so it is a warning. */
  note(): void {
    const { project } = this.host;
    const { runs } = projectPaths(project);
    try {
      const calls = Object.fromEntries(this.calls().map((call) => [call, timeWorkedBy(join(runs, call))]));
      const text = JSON.stringify({ timeMs: this.timeMs, calls });
      if (text !== this.noted) replaceFile(runPaths(project, this.state.id).time, text);
      this.noted = text;
    } catch (error) {
      if (!this.hasWarned) this.host.warn(`The time of run ${this.state.id} was not noted: ${messageOf(error)}`);
      this.hasWarned = true;
    }
  }

  private calls(): string[] {
    return [...callsOf(this.host, this.state), ...[...this.inner].flatMap((sheet) => sheet.calls())];
  }

  private sinceEvent(now: number): number {
    return isWorking(this.state) ? Math.max(0, Math.round(now - (this.eventAt ?? now))) : 0;
  }

  private agreesWithCalendar(at: number, worked: number): boolean {
    return !isWorking(this.state) || Math.abs(at - this.state.updatedAt - worked) <= TOLERANCE_MS;
  }
}
