export { endCall, isCallAlive, transcriptFiles } from "./call-directory.js";
export { readCommandOutput } from "./command.js";
export { createLocalExecutor } from "./local-executor.js";
export { type MaxWorkersSources, resolveMaxWorkers } from "./max-workers.js";
export { onAbort, withSignal } from "./signals.js";
export { readTranscript, type TranscriptEvent, type TranscriptOptions } from "./transcript.js";
