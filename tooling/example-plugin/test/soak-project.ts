import { fileURLToPath } from "node:url";
import type { OnFinished } from "@dogged/testkit";
import { COUNT, project } from "../../../apps/cli/test/harness.js";

const PLUGIN = fileURLToPath(new URL("../dist/index.js", import.meta.url));

/** A project whose tests fail in the second round alone, and write a file in each. */
export function soakProject(onFinished: OnFinished, more = {}) {
  const command = `${COUNT}; echo "$DOGGED_STEP" >> rounds.txt; echo "out of $DOGGED_STEP"; test "$DOGGED_STEP" != round-2`;
  const config = { plugins: [PLUGIN], example: { command }, ...more };
  return project(onFinished, { ".dogged/config.yaml": JSON.stringify(config) });
}
