import { doctor } from "../upkeep/doctor.js";
import { exportRun } from "../upkeep/export.js";
import { gc } from "../upkeep/gc.js";
import { importRun } from "../upkeep/import.js";
import { init } from "../upkeep/init.js";
import { viewOperations } from "../views/index.js";
import { apply, diff, rewind } from "./files.js";
import { initHost } from "./init-host.js";
import { events, list, status, wait } from "./inspect.js";
import { logs } from "./logs.js";
import { report } from "./report.js";
import { planRerun, rerun, supersede } from "./rerun.js";
import { goal, resume } from "./start.js";
import { cancel, clear, nudge, pause, send } from "./steer.js";
import { force, verify } from "./verdicts.js";
import { approve, cancelNode, reject, run, validate } from "./workflows.js";

export const operations = {
  goal,
  run,
  validate,
  approve,
  reject,
  cancelNode,
  report,
  resume,
  rerun,
  planRerun,
  supersede,
  list,
  status,
  wait,
  events,
  logs,
  pause,
  cancel,
  send,
  nudge,
  clear,
  diff,
  rewind,
  verify,
  apply,
  force,
  init,
  initHost,
  doctor,
  gc,
  export: exportRun,
  import: importRun,
  ...viewOperations,
};
