import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type OnFinished, scratchDirectory, until, writeFiles } from "@dogged/testkit";
import type { openDogged } from "../src/index.js";

/** Waits for `$HOME/go`, then answers with that file's content. */
const WORKER = `cat >> "$HOME/prompts"; echo "$DOGGED_RUN_ID" >> "$HOME/starts"
while [ -d "$HOME" ] && [ ! -s "$HOME/go" ]; do sleep 0.05; done
cat "$HOME/go"`;

export const GOAL = { objective: "Tidy up", checks: ["test -s ~/go"], readOnly: true };

const GATE = "name: gate\nnodes:\n  gate: { approval: Ship it? }\n";

/** A project whose agent works until `answer` is called. Its unfinished runs are cancelled when the test ends. */
export async function ownerProject(
  open: typeof openDogged,
  onFinished: OnFinished,
  files: Record<string, string> = {},
) {
  const home = scratchDirectory(onFinished);
  const cwd = join(home, "project");
  const env = { HOME: home, PATH: process.env.PATH ?? "", DOGGED_HOME: join(home, "state") };
  writeFiles(home, {
    "worker.sh": WORKER,
    ".config/dogged/config.yaml": "agent: held\nagents: { held: { command: sh ~/worker.sh } }",
  });
  writeFiles(cwd, { ".dogged/workflows/gate.yaml": GATE, ...files });
  const warnings: string[] = [];
  const dogged = await open({ cwd, env, onWarning: (warning) => warnings.push(warning) });
  onFinished(async () => {
    const unfinished = (await dogged.list({})).filter(({ status }) => status === "running" || status === "interrupted");
    await Promise.allSettled(unfinished.map(({ id }) => dogged.cancel({ id })));
  });
  const read = (name: string) => (existsSync(join(home, name)) ? readFileSync(join(home, name), "utf8") : "");
  const starts = () => read("starts").split("\n").filter(Boolean);
  return {
    ...{ home, cwd, env, dogged, warnings, read, starts },
    started: (times = 1) => until(() => starts().length >= times),
    answer: (text = "All tidy.\nGOAL: complete") => writeFiles(home, { go: text }),
    /** A goal of `chat` that this process drives until it stops. */
    drive: (chat: string | undefined, id: string) => dogged.goal({ ...GOAL, id, labels: chat ? { chat } : {} }),
  };
}
