// Run by the build, so that no worker spends seconds on it when it starts. The bundle holds a part of Temporal's SDK
// and works only with the same version of the rest, which is why package.json names exact ones.
import { writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";

const workflowsPath = fileURLToPath(new URL("workflow.js", import.meta.url));
const { code } = await bundleWorkflowCode({ workflowsPath, logger: new DefaultLogger("ERROR") });
await writeFile(new URL("workflow.bundle", import.meta.url), code);
