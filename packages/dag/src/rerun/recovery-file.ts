import { join } from "node:path";
import { type Project, runPaths } from "@dogged/core";

/** Where a run's rerun is recorded. A run without this file has none. */
export function recoveryFile(project: Project, id: string): string {
  return join(runPaths(project, id).directory, "recovery.json");
}
