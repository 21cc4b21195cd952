import { DoggedError, PROGRAM } from "@dogged/errors";
import type { RunState } from "../contracts/run-state.js";

/** An imported run names commands and files of another machine, so nothing may act on it. */
export function assertNotImported({ id, imported }: Pick<RunState, "id" | "imported">): void {
  if (!imported) return;
  throw new DoggedError("imported-run", `Run ${id} was imported, and can only be read.`, {
    hint: `${PROGRAM} report ${id}`,
  });
}
