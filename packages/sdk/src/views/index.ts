import { artifact, artifacts } from "./artifacts.js";
import { lineage } from "./lineage.js";
import { graph, node } from "./nodes.js";
import { turns } from "./turns.js";
import { watchRun } from "./watch-run.js";
import { watchRuns } from "./watch-runs.js";

/** Read-only operations for an app that shows runs. None has a command of its own. */
export const viewOperations = { watchRuns, watchRun, graph, node, turns, lineage, artifacts, artifact };
