import { openDogged } from "@dogged/sdk";
import { systemClock } from "@dogged/system";
import { until } from "@dogged/testkit";
import { githubStandIn } from "../src/index.js";
import { cloneOf, GOAL } from "./project.js";

/** Time stands still until it is set, so a wait for the forge lasts as long as a test needs. Other sleeps are real. */
function stillClock() {
  let now = systemClock.now() + 600_000;
  let moved = new AbortController();
  return {
    now: () => now,
    async sleep(ms, { signal = undefined, ...options } = {}) {
      const signals = AbortSignal.any([moved.signal, ...(signal ? [signal] : [])]);
      await systemClock.sleep(ms, { ...options, signal: signals }).catch(() => signal?.throwIfAborted());
    },
    set(time: number) {
      now = time;
      moved.abort();
      moved = new AbortController();
    },
  };
}

/** A project on a stand-in for GitHub, in which the run `r` is driven in this process. */
export async function createWorld(
  { onTestFinished },
  { config = {}, plugins = [], env = undefined, files = undefined } = {},
) {
  const stop = new AbortController();
  let running = Promise.resolve(undefined);
  const afterRun = (clean) =>
    onTestFinished(async () => {
      stop.abort();
      await Promise.allSettled([running]);
      await clean();
    });
  const forge = await githubStandIn(afterRun);
  if (files) await forge.push("main", files);
  const variables = env?.(forge) ?? { GH_TOKEN: forge.connection.token };
  const project = cloneOf(
    afterRun,
    forge.remote,
    { ...config, forge: { ...forge.settings, ...config.forge } },
    variables,
  );
  const clock = stillClock();
  const warnings: string[] = [];
  let wait = { until: 0, for: "" };
  let hasEnded = false;
  const onEvent = (event) => {
    if (event.type === "step.waiting" && event.until) wait = event;
  };
  const open = () =>
    openDogged({
      ...{ cwd: project.root, env: project.env, clock, onWarning: (message) => warnings.push(message) },
      plugins: [...plugins, { name: "waits", observers: [{ name: "waits", onEvent }] }],
    });

  /** Lets time pass, one wait after another, until the run has stopped or begins a wait for `what`. */
  async function passTime(what?: string) {
    for (let waits = 0; waits < 100; waits++) {
      if (wait.until > clock.now()) clock.set(wait.until);
      await until(() => hasEnded || wait.until > clock.now());
      if (hasEnded && what) throw new Error(`It ended without waiting for ${what}: ${JSON.stringify(await running)}`);
      if (hasEnded) return running;
      if (what && wait.for.includes(what)) return undefined;
    }
    throw new Error(`It is still waiting for ${wait.for}.`);
  }

  function begin(operation: string, input: object) {
    hasEnded = false;
    running = open().then((dogged) => dogged[operation](input, { signal: stop.signal }));
    void Promise.allSettled([running]).then(() => {
      hasEnded = true;
    });
  }

  const remote = (...args: string[]) => project.git("-C", forge.remote, ...args);
  const post = (state: string, more = {}) =>
    forge.postStatus(remote("rev-parse", "fix"), { name: "ci", state, ...more });
  return {
    ...{ ...project, forge, warnings, open, begin, remote, post },
    waitsFor: (what: string) => passTime(what),
    end: () => passTime(),
    call(operation: string, input: object) {
      begin(operation, input);
      return passTime();
    },
    /** Starts a goal with `--follow-up`, and lets it come to its first wait. */
    follow(more = {}) {
      begin("goal", { ...GOAL, followUp: true, ...more });
      return passTime("a first check");
    },
    /** Lets the checks pass, and gives the run as it then stops. */
    async pass() {
      await post("passed");
      return passTime();
    },
    replies: () => forge.issues[0].comments.filter(({ user }) => user === forge.users.self).map(({ body }) => body),
  };
}
