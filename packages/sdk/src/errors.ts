import { type ErrorData, hasCode, isDoggedError, messageOf } from "@dogged/errors";

/** Anything thrown, as a user should see it. */
export function errorData(error: unknown): ErrorData {
  if (isDoggedError(error)) return error.toJSON();
  const fromSystem = error instanceof Error && "syscall" in error;
  const hint = hasCode(error, "ENOSPC", "EDQUOT")
    ? "Free some space on the disks of the project and of DOGGED_HOME, then try again."
    : "Check that path's permissions.";
  return fromSystem
    ? { code: "system-error", message: messageOf(error), hint }
    : { code: "internal-error", message: messageOf(error), hint: "This is a bug. Run it again with DOGGED_DEBUG=1." };
}
