/**
 * For a process that is about to drive a run, and does nothing else. V8 would let garbage grow to three times what is in
 * use before it collects any. Call it once the code is loaded, as V8 rejects cached code from before a change of its flags.
 */
export function keepHeapSmall(): void {
  process.getBuiltinModule("node:v8").setFlagsFromString("--heap-growing-percent=50");
}
