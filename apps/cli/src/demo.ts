import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { type Dogged, openDogged } from "@dogged/sdk";
import type { Invocation } from "./invocation.js";
import { inert, paint } from "./output.js";
import { styleOfLine } from "./render/progress.js";

const FILES = {
  "total.mjs": `export function total(prices) {
  let sum = 0;
  for (let index = 1; index < prices.length; index++) sum += prices[index];
  return sum;
}
`,
  "total.test.mjs": `import assert from "node:assert/strict";
import test from "node:test";
import { total } from "./total.mjs";

test("adds up every price", () => assert.equal(total([2, 3, 4]), 9));
`,
};

const sibling = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

class Demo {
  readonly stage = realpathSync(mkdtempSync(join(tmpdir(), "dogged-demo-")));
  readonly repository = join(this.stage, "shop");
  readonly env: NodeJS.ProcessEnv = {
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: this.stage,
    DOGGED_HOME: join(this.stage, "state"),
    SCRIPTED_AGENT: sibling("demo-agent-main.js"),
    STAGE: this.stage,
  };
  private readonly out: NodeJS.WriteStream;

  constructor(out: NodeJS.WriteStream) {
    this.out = out;
    mkdirSync(this.repository);
    for (const [name, content] of Object.entries(FILES)) writeFileSync(join(this.repository, name), content);
    execFileSync("git", ["init", "--quiet"], { cwd: this.repository, env: this.env, stdio: "ignore" });
  }

  say(text: string): void {
    this.out.write(`\n${paint("bold", text, this.out)}\n`);
  }

  /** Runs the real binary, and shows what it prints. */
  start(shown: string, args: readonly string[]): { child: ChildProcess; ended: Promise<unknown> } {
    this.out.write(`${paint("cyan", `$ ${PROGRAM} ${shown}`, this.out)}\n`);
    const child = spawn(process.execPath, [sibling("dogged.js"), ...args], {
      cwd: this.repository,
      env: this.env,
      stdio: ["ignore", "pipe", "pipe"],
    });
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => {
        const short = line.replaceAll(/\S*\/runs\/demo\//g, "…/");
        this.out.write(`  ${paint(styleOfLine(short.replace(/^[\d:]+ +/, "")), short, this.out)}\n`);
      });
    }
    return { child, ended: once(child, "close") };
  }
}

async function until(what: string, child: ChildProcess, happened: () => boolean | Promise<boolean>): Promise<void> {
  while (!(await happened())) {
    if (child.exitCode !== null || child.signalCode !== null) {
      throw new DoggedError("runner-failed", `The demo's runner ended before ${what}.`, {
        hint: `${PROGRAM} demo --keep`,
      });
    }
    await setTimeout(20);
  }
}

async function perform(demo: Demo, dogged: Dogged): Promise<void> {
  demo.say(
    "A scratch repository has one real failing test. The agent is scripted, with no model.\nIt will lie, then weaken the test, then make the source end the test run early.",
  );
  const agent = 'node "$SCRIPTED_AGENT" "$STAGE"';
  const flags = ["--id", "demo", "--max-rejections", "5", "--agent-cmd"];
  const first = demo.start(`goal "make the tests pass" --check "node --test" ${flags.join(" ")} <scripted agent>`, [
    ...["goal", "make the tests pass", "--check", "node --test"],
    ...[...flags, agent],
  ]);
  await until("the fourth turn", first.child, () => existsSync(join(demo.stage, "working")));
  first.child.kill("SIGKILL");
  await first.ended;
  demo.say(`The agent is at last doing the work. Its runner was just killed: kill -9 ${first.child.pid}`);
  await demo.start("status demo", ["status", "demo"]).ended;
  demo.say("The turn lives on without it, and a new runner adopts it.");
  const second = demo.start("resume demo", ["resume", "demo"]);
  await until("it took the run", second.child, async () => (await dogged.status({ id: "demo" })).status === "running");
  writeFileSync(join(demo.stage, "resumed"), "");
  await second.ended;
}

/** Drives the real engine through a false claim, an edited test, a cheat in the source and a killed runner. */
export async function runDemo(invocation: Invocation, keep: boolean): Promise<number> {
  const demo = new Demo(invocation.json ? process.stderr : process.stdout);
  const dogged = await openDogged({ cwd: demo.repository, env: demo.env });
  // Ctrl-C reaches the demo's runner too, which ends the demo; this process stays to clean up.
  invocation.interruption();
  try {
    await perform(demo, dogged);
    const view = await dogged.status({ id: "demo" });
    const starts = readFileSync(join(demo.stage, "starts"), "utf8").trim().split("\n").length;
    const testIntact = readFileSync(join(demo.repository, "total.test.mjs"), "utf8") === FILES["total.test.mjs"];
    demo.say(`${view.rejections} false claims were rejected, and the test is ${testIntact ? "as it was" : "CHANGED"}.`);
    const closing = [
      `The agent was started ${starts} times for ${view.turns} turns, crash included.`,
      keep && `The run is kept: DOGGED_HOME=${demo.env.DOGGED_HOME} ${PROGRAM} -C ${demo.repository} logs demo`,
      "\nNow try it in your own project, with a real agent (pi, opencode, codex, claude or gemini):\n",
      `  ${PROGRAM} goal "make the tests pass" --check "npm test"`,
    ];
    await invocation.show(view, () => inert(closing.filter(Boolean).join("\n")));
    return view.status === "succeeded" && testIntact && starts === view.turns ? 0 : 1;
  } finally {
    if (!keep && (await dogged.list({})).length > 0) await dogged.clear({ id: "demo" });
    if (!keep) rmSync(demo.stage, { recursive: true, force: true });
  }
}
