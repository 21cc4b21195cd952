import { dirname, join, relative } from "node:path";
import { runPaths, writeInside } from "@dogged/core";
import { digest } from "../replay/keys.js";
import type { ScriptRun } from "../run/state.js";
import type { Sources } from "./load.js";

/** Puts the script on record, with a copy of its source, unless it is the version that ran last. */
export async function recordVersion(run: ScriptRun, sources: Sources): Promise<void> {
  const { versions } = run.state.data;
  const files = Object.fromEntries([...sources].map(([path, source]) => [path, digest(source)]));
  const earlier = versions.at(-1)?.files;
  const changed = earlier ? Object.keys(files).filter((path) => files[path] !== earlier[path]) : [];
  if (earlier && changed.length === 0) return;
  // Agents are given the artifact folder, and must not find a hidden check there.
  const hasSecret = [...sources.values()].some((source) => source.includes("hiddenCheck"));
  const folder = hasSecret ? runPaths(run.host.project, run.state.id).directory : run.artifacts;
  const copy = join(folder, "script", String(versions.length + 1));
  for (const [path, source] of sources) {
    const target = join(copy, relative(dirname(run.input.file), path).replaceAll("../", "_up/"));
    await writeInside(folder, target, run.host.redact(source));
  }
  run.record({ type: "script.loaded", files, changed, copy });
}
