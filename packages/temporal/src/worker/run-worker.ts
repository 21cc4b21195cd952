import type { WorkerSettings } from "../settings.js";

/** Runs calls from a task queue until `signal` fires and those at hand are finished. It loads Temporal's native core. */
export async function runWorker(settings: WorkerSettings): Promise<void> {
  const { serve } = await import("./serve.js");
  await serve(settings);
}
