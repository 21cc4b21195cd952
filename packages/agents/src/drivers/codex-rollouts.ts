// Codex prints tokens only after a turn that succeeded, and never those of subagents. Its session files have them all.
import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { type AgentDriver, addUsage, NO_USAGE, type Usage } from "@dogged/core";
import { ignoring } from "@dogged/system";
import { z } from "zod";
import { parseObject } from "../output/json-reader.js";
import { codexTokensSchema, ROLLOUTS } from "./codex-reader.js";

const startedSchema = z.object({ type: z.literal("thread.started"), thread_id: z.string() });
const recordSchema = z.object({
  type: z.literal("token_usage_record"),
  timestamp: z.string().transform(Date.parse),
  payload: z.object({ session_id: z.string(), usage: codexTokensSchema }),
});

async function* linesOf(path: string): AsyncGenerator<string> {
  const input = createReadStream(path);
  try {
    yield* createInterface({ input });
  } finally {
    input.destroy();
  }
}

async function threadIn(stdout: string): Promise<string | undefined> {
  for await (const line of linesOf(stdout)) {
    const started = startedSchema.safeParse(parseObject(line)).data;
    if (started) return started.thread_id;
  }
  return undefined;
}

/** What the session `id` spent in one file between two times. `undefined` if the file tells nothing of that. */
async function spentIn(path: string, id: string, from: number, to: number): Promise<Usage | undefined> {
  let spent: Usage | undefined;
  let isOurs = false;
  for await (const line of linesOf(path)) {
    // The first line names the session.
    isOurs ||= line.includes(id);
    if (!isOurs) break;
    const record = line.includes("token_usage_record") ? recordSchema.safeParse(parseObject(line)).data : undefined;
    if (record?.payload.session_id === id && record.timestamp >= from && record.timestamp <= to)
      spent = addUsage(spent ?? NO_USAGE, record.payload.usage);
  }
  return spent;
}

export const codexEpilogue: NonNullable<AgentDriver["epilogue"]> = async ({ env = {}, ended }) => {
  const id = ended && (await threadIn(ended.stdout));
  if (!id) return [];
  const sessions = join(env.CODEX_HOME || join(env.HOME || homedir(), ".codex"), "sessions");
  const all = (await readdir(sessions, { recursive: true }).catch(ignoring("ENOENT", "ENOTDIR"))) ?? [];
  const main = all.find((path) => path.endsWith(`${id}.jsonl`));
  if (!main) return [];
  // A name starts with the local time, so a day's margin finds every file that was begun after the main one.
  const dayOf = (path: string): number => Date.parse(/\d{4}-\d\d-\d\d/.exec(basename(path))?.[0] ?? "");
  const lines: string[] = [];
  for (const name of all.filter((path) => path.endsWith(".jsonl") && dayOf(path) >= dayOf(main) - 86_400_000)) {
    const path = join(sessions, name);
    const written = (await stat(path).catch(ignoring("ENOENT")))?.mtimeMs ?? 0;
    const usage = written >= ended.startedAt && (await spentIn(path, id, ended.startedAt, ended.endedAt));
    if (usage) lines.push(JSON.stringify({ type: ROLLOUTS, subagent: name !== main, usage }));
  }
  return lines;
};
