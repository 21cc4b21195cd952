import { serveClusterWorker, type WorkerOptions } from "@dogged/cluster";
import type { Session } from "./session.js";

/** As the operation `worker`, with each event as data. */
export async function serveWorker(session: Session, options: WorkerOptions): Promise<void> {
  if (session.configError) throw session.configError;
  await serveClusterWorker(session, session.config.temporal, options);
}
