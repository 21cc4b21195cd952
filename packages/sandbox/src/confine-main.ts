// Runs one launch inside the sandbox. The argument is the launch's own folder. The library's proxy lives in this process,
// which the keeper starts, so it outlives the runner as the launch does.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { constants } from "node:os";
import { SandboxManager } from "@anthropic-ai/sandbox-runtime";
import { messageOf } from "@dogged/errors";
import { appendJsonLine } from "@dogged/system";
import { raiseGuards } from "./guards.js";
import { filesIn, type Job } from "./job.js";
import { describeRefusal, RULE, refusalIn } from "./refusals.js";
import { tidy } from "./tidy.js";

const CANNOT_CONFINE = 125;
const MOST_REFUSALS = 12;
const STARTS = 4;

const [directory = ""] = process.argv.slice(2);
const files = filesIn(directory);
const job: Job = JSON.parse(readFileSync(files.job, "utf8"));
const refused = new Map<string, string>();

function hear(line: string): void {
  const refusal = refusalIn(line, job);
  const key = refusal?.setting ?? "";
  if (!refusal || refused.has(key) || refused.size >= MOST_REFUSALS) return;
  refused.set(key, refusal.what);
  appendJsonLine(files.notices, describeRefusal(refusal));
}

/** The library gives its helpers a second or less to answer, which a busy machine can miss. */
async function confinedCommand(readOnly: readonly string[]): Promise<string> {
  const { filesystem } = job.config;
  const config = { ...job.config, filesystem: { ...filesystem, denyWrite: [...filesystem.denyWrite, ...readOnly] } };
  for (let start = 1; ; start++) {
    try {
      await SandboxManager.initialize(config, undefined, true);
      const command = await SandboxManager.wrapWithSandbox('exec "$BASH" "$DOGGED_START"', job.bash);
      // The library would go on without its filter, and a socket such as Docker's is a way out.
      if (process.platform !== "linux" || config.network.allowAllUnixSockets || command.includes("apply-seccomp"))
        return command;
      throw new Error(
        "it cannot block Unix sockets on this processor. To do without that, set sandbox.allowUnixSockets",
      );
    } catch (error) {
      if (start === STARTS) throw error;
      await SandboxManager.reset();
    }
  }
}

async function run(): Promise<number> {
  for (const path of [job.temporary, job.sockets]) mkdirSync(path, { recursive: true, mode: 0o700 });
  const command = await confinedCommand(await raiseGuards(job, directory));
  let heard = 0;
  const store = SandboxManager.getSandboxViolationStore();
  store.subscribe((all) => {
    for (const { line } of store.getTotalCount() > heard ? all.slice(heard - store.getTotalCount()) : []) hear(line);
    heard = store.getTotalCount();
  });
  if (isEnding) return 128 + constants.signals.SIGTERM;
  // The supervisor signals every process. If the sandbox's own died of that, they would kill the launch before it could end.
  const script = `trap '' TERM; exec ${command}`;
  const child = spawn("/bin/sh", ["-c", script], {
    stdio: "inherit",
    env: { ...process.env, DOGGED_START: files.script },
  });
  const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  // Reports that are already on their way.
  for (let turn = 0; turn < 3; turn++) await new Promise(setImmediate);
  return code ?? 128 + constants.signals[signal];
}

function explain(): void {
  if (job.withheld.length > 0) {
    const setting = "sandbox: { allowEnv: [NAME] }";
    appendJsonLine(files.notices, `Withheld as secrets: ${job.withheld.join(", ")}. To pass one on, set ${setting}.`);
  }
  if (!job.isAgent && refused.size > 0)
    console.error(`\nThe sandbox refused ${[...refused.values()].join(", ")}. ${RULE}`);
}

let isEnding = false;
process.on("SIGTERM", () => {
  isEnding = true;
});

async function main(): Promise<void> {
  const code = await run().catch((error: unknown) => {
    const message = `The sandbox could not start, so nothing was run: ${messageOf(error)}`;
    console.error(message);
    appendJsonLine(files.notices, message);
    return CANNOT_CONFINE;
  });
  if (code !== 0 && !isEnding) explain();
  await SandboxManager.reset();
  // The runner does this again, and reports what fails then.
  await Promise.allSettled([tidy(job, directory, false)]);
  process.exit(code);
}

void main();
