import { digest } from "../digest/operation.js";
import { doctor } from "../upkeep/doctor.js";
import { exportRun } from "../upkeep/export.js";
import { gc } from "../upkeep/gc.js";
import { importRun } from "../upkeep/import.js";
import { init } from "../upkeep/init.js";
import { approval } from "../views/approval.js";
import { artifact, artifacts } from "../views/artifacts.js";
import { changedFiles, changedLines } from "../views/changes.js";
import { lineage } from "../views/lineage.js";
import { review } from "../views/review.js";
import { watchRun } from "../views/watch-run.js";
import { watchRuns } from "../views/watch-runs.js";
import { apply, diff, rewind } from "./files.js";
import { initHost } from "./init-host.js";
import { events, list, report, status, wait } from "./inspect.js";
import { logs } from "./logs.js";
import { approve, assumeDead, cancel, clear, pause, reject, send, supersede } from "./steer.js";

/** The operations that apply to every run, or to the project, apart from `resume`. */
export const commonOperations = [
  ...([digest, list, status, logs, events, wait, report] as const),
  ...([pause, cancel, send, approve, reject, supersede, assumeDead, clear] as const),
  ...([diff, rewind, apply] as const),
  ...([init, initHost, doctor, gc, exportRun, importRun] as const),
  ...([watchRuns, watchRun, lineage, artifacts, artifact, changedFiles, changedLines, approval, review] as const),
] as const;
