export { type FakeClock, fakeClock } from "./fake-clock.js";
export { type Fault, type FaultyDisk, faultyDisk, type Unsynced } from "./faulty-disk.js";
export { type ExampleRun, runReadmeExample } from "./readme.js";
export { type OnFinished, scratchDirectory, writeFiles } from "./scratch.js";
export { type ScriptedModel, scriptedModel } from "./scripted-model/server.js";
export {
  type ModelAnswer,
  type ModelError,
  type ModelFormat,
  type ModelMessage,
  type ModelReply,
  type ModelRequest,
  type ModelScript,
  SCRIPTED_USAGE,
} from "./scripted-model/types.js";
export { until } from "./until.js";
