import { type ErrorData, isDoggedError, messageOf } from "@dogged/errors";

/** Anything thrown, as a user should see it. */
export function errorData(error: unknown): ErrorData {
  if (isDoggedError(error)) return error.toJSON();
  const fromSystem = error instanceof Error && "syscall" in error;
  return fromSystem
    ? { code: "system-error", message: messageOf(error), hint: "Check that path's permissions and free space." }
    : { code: "internal-error", message: messageOf(error), hint: "This is a bug. Run it again with DOGGED_DEBUG=1." };
}
