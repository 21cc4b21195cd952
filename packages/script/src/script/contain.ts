import { currentScope, inScope } from "./scope.js";

let isInstalled = false;

/** Hands a script's stray error to its run. Any other is left to end the process, as it would have. */
function onUncaught(error: unknown): void {
  const scope = currentScope();
  if (scope) inScope(undefined, () => scope.onUncaught(error));
  else if (process.listenerCount("uncaughtException") === 1) {
    process.off("uncaughtException", onUncaught);
    process.nextTick(() => {
      throw error;
    });
  }
}

/**
 * Keeps scripts from harming the process that runs them: what they print goes to stderr, and an error that they leave
 * unhandled fails their own run, as does `process.exit`. It stays in place, as a script's timers may outlive its run.
 * Other code is unaffected.
 */
export function containScripts(): void {
  if (isInstalled) return;
  isInstalled = true;
  const { stdout, stderr } = process;
  const write = stdout.write;
  stdout.write = (...args: unknown[]): boolean =>
    currentScope() ? Reflect.apply(stderr.write, stderr, args) : Reflect.apply(write, stdout, args);
  const { exit } = process;
  process.exit = (code): never => {
    const scope = currentScope();
    if (!scope) return exit.call(process, code ?? process.exitCode);
    const error = new Error("A script cannot call process.exit. Return to succeed, or throw to fail.");
    // The run fails even if the script catches this.
    inScope(undefined, () => scope.onUncaught(error));
    throw error;
  };
  // Node raises an unhandled rejection as an uncaught exception, in the context of its promise.
  process.on("uncaughtException", onUncaught);
}
