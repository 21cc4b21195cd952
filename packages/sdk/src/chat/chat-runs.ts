import { isFinal, type RunView } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { z } from "zod";
import type { ChatContext } from "./tool.js";

/** The chat that started a run. */
export function chatOf(run: Pick<RunView, "labels">): string | undefined {
  return run.labels.chat || undefined;
}

export function isFromChat(run: Pick<RunView, "labels">, chat: string | undefined): boolean {
  return chat !== undefined && chatOf(run) === chat;
}

export function isUnfinished({ status }: Pick<RunView, "status">): boolean {
  return !isFinal(status) && status !== "failed";
}

/** Newest first. */
export async function chatRuns({ dogged, chat }: ChatContext): Promise<RunView[]> {
  return chat ? (await dogged.list({})).filter((run) => isFromChat(run, chat)) : [];
}

/** With no id: the chat's first unfinished run, that or else its newest, or simply its newest. */
export type DefaultRun = "unfinished" | "unfinished-or-newest" | "newest";

const runSchema = (usual: string): z.ZodOptional<z.ZodString> =>
  z.string().min(1).optional().describe(`The run. Default: this chat's ${usual}`);

export const ownRunSchema = {
  unfinished: runSchema("first unfinished one"),
  "unfinished-or-newest": runSchema("first unfinished one, or else its newest"),
  newest: runSchema("newest"),
};

/** The whole id of the run that a call means. Only a run that is named can be another chat's. */
export async function chooseRun(id: string | undefined, context: ChatContext, unnamed: DefaultRun): Promise<string> {
  if (id !== undefined && id !== "last") return context.dogged.runtime.resolve(id);
  const wanted = id === "last" ? "newest" : unnamed;
  const runs = await chatRuns(context);
  const unfinished = wanted === "newest" ? undefined : runs.findLast(isUnfinished);
  const chosen = unfinished ?? (wanted === "unfinished" ? undefined : runs[0]);
  if (chosen) return chosen.id;
  throw new DoggedError("no-run", `This chat has no ${runs.length > 0 ? "unfinished " : ""}run.`, {
    hint: "Give the run's `id`. dogged_list with `all: true` shows every run of the project.",
  });
}
