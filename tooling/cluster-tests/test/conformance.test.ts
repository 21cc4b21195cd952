import { join } from "node:path";
import { createLocalExecutor } from "@dogged/core";
import { systemClock } from "@dogged/system";
import { runWorker, temporalExecutor } from "@dogged/temporal";
import { scratchDirectory } from "@dogged/testkit";
import { beforeAll, describe, inject } from "vitest";
import { createFleet } from "../src/fleet.js";
import { executorConformance, shellDriver } from "./conformance.js";

const options = { maxWorkers: 4, clock: systemClock };

describe.concurrent("the local executor", () => {
  executorConformance(async (home) => createLocalExecutor({ ...options, home }));
});

describe.concurrent("the Temporal executor", () => {
  let kind: ReturnType<typeof temporalExecutor>;

  beforeAll(() => {
    let removeBase = () => undefined;
    const base = scratchDirectory((cleanUp) => {
      removeBase = cleanUp;
    });
    const { remote, taskQueue } = createFleet(base, inject("address"));
    const env = {
      PATH: process.env.PATH,
      HOME: base,
      TEMPORAL_ADDRESS: inject("address"),
      TEMPORAL_CONFIG_FILE: join(base, "none.toml"),
    };
    const drain = new AbortController();
    const worker = runWorker({
      env,
      taskQueue,
      home: base,
      maxWorkers: 6,
      drivers: [shellDriver],
      signal: drain.signal,
    });
    kind = temporalExecutor({ env, taskQueue, remote, root: base, lostAfterMs: 10_000 });
    return async () => {
      drain.abort();
      await worker;
      removeBase();
    };
  });

  executorConformance(async (home) => kind.create({ ...options, home }));
});
