// Makes one agent call in a process that a test can kill.
import { systemClock } from "@dogged/system";
import { createLocalExecutor } from "../../dist/index.js";
import { fakeDriver } from "./fake-driver.mjs";

const { home, maxWorkers, call, directory } = JSON.parse(process.argv[2]);
const executor = createLocalExecutor({ home, maxWorkers, clock: systemClock });
const never = new AbortController().signal;
const result = await executor.agent(call, fakeDriver(), {
  directory,
  env: process.env,
  signal: never,
  deposed: never,
  assertOwner: async () => undefined,
  onActivity: (activity) => console.log(activity.type),
});
console.log(result.outcome);
await executor.close();
