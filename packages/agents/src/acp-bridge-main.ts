// Turns ACP's two-way talk into what every other agent does: a job on stdin, JSON lines on stdout.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { Readable, Writable } from "node:stream";
import { json } from "node:stream/consumers";
import { ndJsonStream } from "@agentclientprotocol/sdk";
import { messageOf } from "@dogged/errors";
import { systemClock } from "@dogged/system";
import { converse } from "./acp/converse.js";
import { type Job, jobSchema } from "./acp/job.js";

/** How long an agent has to save its session and leave, and how long its output may trail its exit. */
const GRACE_MS = 3000;

async function bridge(job: Job): Promise<void> {
  const agent = spawn(job.program, job.args, { cwd: job.cwd, stdio: ["pipe", "pipe", "inherit"] });

  /** The agent's exit status, as a shell would give it. */
  const exited = new Promise<number>((resolve) => {
    agent.once("exit", (code, signal) => resolve(signal ? 128 + constants.signals[signal] : (code ?? 1)));
    agent.once("error", (error) => {
      console.error(messageOf(error));
      resolve(127);
    });
  });

  const stream = ndJsonStream(Writable.toWeb(agent.stdin), Readable.toWeb(agent.stdout) as ReadableStream<Uint8Array>);
  const fault = await Promise.race([
    converse(stream, job, (record) => process.stdout.write(`${JSON.stringify(record)}\n`)).then(
      () => undefined,
      messageOf,
    ),
    // A process that the agent left behind can hold its output open.
    exited.then(() => systemClock.sleep(GRACE_MS)).then(() => "The agent has exited."),
  ]);

  agent.stdin.end();
  const status = await Promise.race([exited, systemClock.sleep(GRACE_MS)]);
  agent.kill();
  if (fault !== undefined && !status) console.error(`The ACP connection ended without an answer: ${fault}`);
  process.stdout.write("", () => process.exit(fault === undefined ? 0 : status || 1));
}

void json(process.stdin).then((job) => bridge(jobSchema.parse(job)));
