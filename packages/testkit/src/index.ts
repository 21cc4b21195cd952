export { type FakeClock, fakeClock } from "./fake-clock.js";
export { type ExampleRun, runReadmeExample } from "./readme.js";
export { type OnFinished, scratchDirectory, writeFiles } from "./scratch.js";
export { until } from "./until.js";
