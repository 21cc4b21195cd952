import { createReadStream } from "node:fs";
import { join } from "node:path";
import { systemDisk, unlessMissing } from "@dogged/system";
import { pruneStore } from "@dogged/workspace";
import type { Host } from "../plugin/host.js";
import { projectPaths, runPaths } from "../store/paths.js";
import { runIds } from "../store/run-ids.js";
import { whileQuiet } from "./quiet.js";

/** Anything that looks like a tree's id counts, so that no run kind has to list its trees, nor even be loaded. */
async function addTreesIn(path: string, trees: Set<string>): Promise<void> {
  let rest = "";
  for await (const chunk of createReadStream(path, "latin1")) {
    const text = rest + chunk;
    for (const [, id = ""] of text.matchAll(/"([0-9a-f]{40})\\?"/g)) trees.add(Buffer.from(id).toString());
    rest = text.slice(-43);
  }
}

/** Deletes the snapshots that no run names. It does nothing, and gives `false`, while any run has an owner. */
export function pruneSnapshots(host: Host, overwrittenBefore: number): Promise<boolean> {
  return whileQuiet(host, async () => {
    const keep = new Set<string>();
    for (const id of await runIds(host.project)) {
      const { journal, blobs } = runPaths(host.project, id);
      for (const folder of [journal, blobs]) {
        for (const path of await filesBelow(folder)) await addTreesIn(path, keep);
      }
    }
    await pruneStore(projectPaths(host.project).snapshots, { keep, overwrittenBefore });
  });
}

async function filesBelow(folder: string): Promise<string[]> {
  const files: string[] = [];
  for (const name of (await unlessMissing(systemDisk.list(folder))) ?? []) {
    const path = join(folder, name);
    files.push(...((await systemDisk.stat(path))?.kind === "directory" ? await filesBelow(path) : [path]));
  }
  return files;
}
