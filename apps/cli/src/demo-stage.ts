// What the demos share: a scratch repository in which the real binary runs, with a scripted agent.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { PROGRAM } from "@dogged/errors";
import { type Dogged, openDogged, type RunView } from "@dogged/sdk";
import type { Invocation } from "./invocation.js";
import { inert, paint } from "./output.js";
import { styleOfLine } from "./render/progress.js";

export const SCRIPTED_AGENT = 'node "$SCRIPTED_AGENT" "$STAGE"';

export interface Performed {
  readonly view: RunView;
  readonly summary: string;
  readonly isAsPromised: boolean;
}

export interface DemoScript {
  readonly files: Readonly<Record<string, string>>;
  /** The agent's program, which lies beside this file. */
  readonly agent: string;
  /** The command for the user to try next. */
  readonly yourTurn: string;
  /** Which of the binary's lines are shown. Default: all. */
  shows?(line: string): boolean;
  /** Makes the run `demo`, and drives it to its end. */
  perform(demo: Demo, dogged: Dogged): Promise<Performed>;
}

const sibling = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

export class Demo {
  readonly stage: string = realpathSync(mkdtempSync(join(tmpdir(), "dogged-demo-")));
  readonly repository: string = join(this.stage, "shop");
  readonly env: NodeJS.ProcessEnv;
  private readonly script: DemoScript;
  private readonly out: NodeJS.WriteStream;

  constructor(script: DemoScript, out: NodeJS.WriteStream) {
    this.script = script;
    this.out = out;
    this.env = {
      PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
      HOME: this.stage,
      DOGGED_HOME: join(this.stage, "state"),
      SCRIPTED_AGENT: sibling(script.agent),
      STAGE: this.stage,
    };
    mkdirSync(this.repository);
    for (const [name, content] of Object.entries(script.files)) writeFileSync(join(this.repository, name), content);
    this.git("init", "--quiet");
  }

  git(...args: string[]): string {
    return execFileSync("git", args, { cwd: this.repository, env: this.env, encoding: "utf8", stdio: "pipe" });
  }

  say(text: string): void {
    this.out.write(`\n${paint("bold", text, this.out)}\n`);
  }

  /** Shows a command as if it were typed, and what it has printed. */
  show(command: string, printed: string = ""): void {
    this.out.write(`${paint("cyan", `$ ${command}`, this.out)}\n${printed.replace(/^(?=.)/gm, "  ")}`);
  }

  /** Runs the real binary, and shows what it prints. */
  start(shown: string, args: readonly string[]): { child: ChildProcess; ended: Promise<unknown> } {
    this.show(`${PROGRAM} ${shown}`);
    const child = spawn(process.execPath, [sibling("dogged.js"), ...args], {
      cwd: this.repository,
      env: this.env,
      stdio: ["ignore", "pipe", "pipe"],
    });
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => {
        if (this.script.shows?.(line) === false) return;
        const short = line.replaceAll(/\S*\/runs\/demo(\+[^/\s]*)?\//g, "…/");
        const style = styleOfLine(short.replace(/^[\d:]+ +(\[\S+\] )?/, ""));
        this.out.write(`  ${paint(style, short, this.out)}\n`);
      });
    }
    return { child, ended: once(child, "close") };
  }
}

/** Gives the exit code: 1 unless all went as the demo says. */
export async function runDemo(script: DemoScript, invocation: Invocation, keep: boolean): Promise<number> {
  const demo = new Demo(script, invocation.json ? process.stderr : process.stdout);
  const dogged = await openDogged({ cwd: demo.repository, env: demo.env });
  // Ctrl-C reaches the demo's runner too, which ends the demo; this process stays to clean up.
  invocation.interruption();
  try {
    const { view, summary, isAsPromised } = await script.perform(demo, dogged);
    const closing = [
      summary,
      keep && `The run is kept: DOGGED_HOME=${demo.env.DOGGED_HOME} ${PROGRAM} -C ${demo.repository} logs demo`,
      "\nNow try it in your own project, with a real agent (pi, opencode, codex, claude or gemini):\n",
      `  ${PROGRAM} init`,
      `  ${PROGRAM} ${script.yourTurn}`,
      process.env.npm_lifecycle_event === "start" &&
        `\nTo get the ${PROGRAM} command, run here: npm install -g ./apps/cli`,
    ];
    await invocation.show(view, () => inert(closing.filter(Boolean).join("\n")));
    return view.status === "succeeded" && isAsPromised ? 0 : 1;
  } finally {
    if (!keep && (await dogged.list({})).length > 0) await dogged.clear({ id: "demo" });
    if (!keep) rmSync(demo.stage, { recursive: true, force: true });
  }
}
