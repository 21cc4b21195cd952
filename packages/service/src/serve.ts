import { existsSync } from "node:fs";
import { createRedactor, type Environment, type OperationContext } from "@dogged/core";
import { type ErrorData, isDoggedError, messageOf, PROGRAM } from "@dogged/errors";
import type { Lease } from "@dogged/locks-and-leases";
import { sleepUnlessAborted } from "@dogged/system";
import { suppliedVariables } from "./environment.js";
import { type Tended, tendedSchema } from "./job.js";
import { beginState, LEASE_KEY, readState, type ServiceState, serviceLeases, writeState } from "./state.js";
import { type Need, survey } from "./survey.js";

type Context = Pick<OperationContext, "runtime" | "call" | "progress">;

const POLL_MS = 3000;
/** What a job leaves behind, such as a schedule's next time, is seen soon. */
const BUSY_POLL_MS = 500;
const LONGEST_RETRY_MS = 30_000;
const LONGEST_JOB_MS = 300_000;
const MOST_FAILURES = 3;
const LEASE_TERMS = { durable: false, heartbeatMs: 5000, ttlMs: 20_000 };

/** How a need has fared so far. It rests from `restsFrom` to `restsUntil`, so a clock that is set back ends the rest. */
interface Tries {
  work?: Promise<void> | undefined;
  failures: number;
  waits: number;
  restsFrom: number;
  restsUntil: number;
}

/** One process's time as the service that acts. It holds nothing that a successor cannot work out from the disk. */
class Service {
  private readonly tries = new Map<string, Tries>();
  private problems: readonly string[] = [];
  private stored: string;

  constructor(
    private readonly context: Context,
    private readonly state: ServiceState,
    private readonly log: (line: string) => void,
  ) {
    this.stored = JSON.stringify(state);
  }

  /** Starts the jobs that are called for, and gives how long there is nothing more to do. */
  async look(): Promise<number> {
    const { clock } = this.context.runtime.host;
    const { leftAlone } = this.state;
    const { needs, nextAt, problems } = await survey(this.context.runtime.host);
    const keys = new Set(needs.map(({ key }) => key));
    for (const [key, { work }] of this.tries) if (!work && !keys.has(key)) this.tries.delete(key);
    for (const key of Object.keys(leftAlone)) if (!keys.has(key) && problems.length === 0) delete leftAlone[key];
    await this.store().catch((error: unknown) => problems.push(messageOf(error)));
    for (const problem of problems) if (!this.problems.includes(problem)) this.log(problem);
    this.problems = problems;
    const now = clock.now();
    for (const need of needs.filter(({ key }) => !(key in leftAlone))) {
      const tries = this.tries.get(need.key) ?? { failures: 0, waits: 0, restsFrom: 0, restsUntil: 0 };
      this.tries.set(need.key, tries);
      if (tries.work || (tries.restsFrom <= now && now < tries.restsUntil)) continue;
      tries.work = this.attend(need, tries).finally(() => {
        tries.work = undefined;
      });
    }
    const isBusy = [...this.tries.values()].some(({ work }) => work);
    return Math.min(isBusy ? BUSY_POLL_MS : POLL_MS, nextAt - now);
  }

  async finish(): Promise<void> {
    await Promise.all([...this.tries.values()].map(({ work }) => work));
    await this.store();
  }

  private async store(): Promise<void> {
    const json = JSON.stringify(this.state);
    if (json !== this.stored) await writeState(this.context.runtime.host, this.state);
    this.stored = json;
  }

  /** It never rejects. */
  private async attend(need: Need, tries: Tries): Promise<void> {
    const { clock, env: own } = this.context.runtime.host;
    const say = (line: string): void => this.log(`${need.project.root}: ${need.run?.id ?? need.schedule}: ${line}`);
    const supplied = await suppliedVariables(own).catch((error: unknown) => void say(messageOf(error)));
    const env = { ...own, ...supplied };
    const failed = (error: unknown): ErrorData => {
      const { code = "internal-error", hint = `${PROGRAM} doctor` } = isDoggedError(error) ? error : {};
      const redact = createRedactor(env);
      const message = redact(messageOf(error));
      say(message);
      return { code, message, hint: redact(hint) };
    };
    // A workspace may be gone while its project is there.
    const cwd = need.run && !existsSync(need.cwd) ? need.project.root : need.cwd;
    let result = await this.call(need, cwd, env).catch(failed);
    tries.failures = "code" in result ? tries.failures + 1 : 0;
    if ("code" in result && tries.failures >= MOST_FAILURES) {
      const trouble = result;
      // Where the project cannot even be opened, the user's own notification targets can still be told.
      const telling = this.call(need, need.project.root, env, trouble).catch(() => this.call(need, "/", env, trouble));
      result = await telling.catch(failed);
      if (!("code" in result)) tries.failures = 0;
    }
    const { lines, isWaiting, until, leftAlone }: Tended = "code" in result ? { lines: [], isWaiting: true } : result;
    if (!isWaiting || tries.waits === 0) lines.forEach(say);
    if (leftAlone !== undefined) this.state.leftAlone[need.key] = leftAlone;
    tries.restsFrom = clock.now();
    tries.restsUntil = isWaiting ? (until ?? clock.now() + Math.min(1000 * 2 ** tries.waits, LONGEST_RETRY_MS)) : 0;
    tries.waits = isWaiting ? tries.waits + 1 : 0;
  }

  private async call(need: Need, cwd: string, env: Environment, trouble?: ErrorData): Promise<Tended> {
    const { project, run, schedule } = need;
    const job = { project, run, schedule, trouble, now: this.context.runtime.host.clock.now() };
    const signal = AbortSignal.timeout(LONGEST_JOB_MS);
    return tendedSchema.parse(await this.context.call("serviceTend", job, { cwd, env, signal }));
  }
}

async function act(context: Context, lease: Lease, signal: AbortSignal, log: (line: string) => void): Promise<void> {
  const { host } = context.runtime;
  const service = new Service(context, readState(host) ?? (await beginState(host)), log);
  log(`Watching the projects in ${host.project.home}.`);
  while (!signal.aborted && (await lease.isHeld()))
    await sleepUnlessAborted(host.clock, await service.look(), { signal });
  await service.finish();
}

/** Acts as the service whenever no other process does, until `signal` fires. */
export async function serve(context: Context, signal: AbortSignal): Promise<void> {
  const { host } = context.runtime;
  const log = (line: string): void => context.progress(`${new Date(host.clock.now()).toISOString()} ${line}`);
  for (let rival: number | undefined; !signal.aborted; ) {
    const attempt = await serviceLeases(host).tryAcquire(LEASE_KEY, LEASE_TERMS);
    const pid = attempt.acquired ? undefined : attempt.holder.owner.pid;
    if (pid !== undefined && pid !== rival)
      log(`Process ${pid} is already the service. This one waits to take its place.`);
    rival = pid;
    if (attempt.acquired) await act(context, attempt.lease, signal, log).finally(attempt.lease.release);
    else await sleepUnlessAborted(host.clock, POLL_MS, { signal });
  }
}
