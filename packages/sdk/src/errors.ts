import { type ErrorData, hasCode, isDoggedError, messageOf } from "@dogged/errors";

/** Anything thrown, as a user should see it. `redact` masks its secrets. */
export function errorData(error: unknown, redact: (text: string) => string = String): ErrorData {
  if (isDoggedError(error)) return { code: error.code, message: redact(error.message), hint: redact(error.hint) };
  const message = redact(messageOf(error));
  const fromSystem = error instanceof Error && "syscall" in error;
  const hint = hasCode(error, "ENOSPC", "EDQUOT")
    ? "Free some space on the disks of the project and of DOGGED_HOME, then try again."
    : "Check that path's permissions.";
  return fromSystem
    ? { code: "system-error", message, hint }
    : { code: "internal-error", message, hint: "This is a bug. Run it again with DOGGED_DEBUG=1." };
}
