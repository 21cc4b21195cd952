import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { findWorkflow, workflowsDirectory } from "../file/source.js";
import { SHIPPED_WORKFLOWS } from "./shipped.js";

/** Copies the shipped workflows to `.dogged/workflows`, except those that the project has. Gives the new files' paths. */
export async function copyShippedWorkflows(root: string): Promise<string[]> {
  const directory = workflowsDirectory(root);
  await mkdir(directory, { recursive: true });
  const copied: string[] = [];
  for (const [name, text] of SHIPPED_WORKFLOWS) {
    if (findWorkflow(name, root) !== name) continue;
    const file = join(directory, `${name}.yaml`);
    await writeFile(file, text, { flag: "wx" });
    copied.push(file);
  }
  return copied;
}
