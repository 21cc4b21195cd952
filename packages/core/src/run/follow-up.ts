// A run that has succeeded can have one follow-up: a later run that carries its work on.
import { readFile } from "node:fs/promises";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { unlessMissing, writeDurably } from "@dogged/system";
import type { Host } from "../contracts/host.js";
import { runPaths } from "../store/paths.js";
import { findRun } from "./read.js";

const fileOf = ({ project }: Host, id: string): string => runPaths(project, id).followUp;

/** For the owner of the run `id`, before the follow-up is created. It counts once that exists. */
export async function nameFollowUp(host: Host, id: string, followUp: string): Promise<void> {
  await writeDurably(fileOf(host, id), followUp);
}

/** One that was cancelled or removed does not count. */
export async function followUpOf(host: Host, id: string): Promise<string | undefined> {
  const named = await unlessMissing(readFile(fileOf(host, id), "utf8"));
  const state = named ? await findRun(host, named) : undefined;
  if (!state || ["cancelled", "superseded"].includes(state.outcome?.status ?? "")) return undefined;
  return host.registry.runKind(state.kind).overview?.(state).lineage?.[0] === id ? named : undefined;
}

/** `verb` is the command that was refused, which the follow-up can take instead. */
export async function assertNoFollowUp(host: Host, id: string, verb: string): Promise<void> {
  const latest = async (run: string): Promise<string> => {
    const next = await followUpOf(host, run);
    return next === undefined ? run : latest(next);
  };
  const followUp = await latest(id);
  if (followUp === id) return;
  throw new DoggedError("followed-up", `The work of ${id} has gone on in its follow-up, ${followUp}.`, {
    hint: `${PROGRAM} ${verb} ${followUp}${verb === "revise" ? ' "…"' : ""}`,
  });
}
