import { z } from "zod";
import { ForgeError } from "../errors.js";

const MINUTE_MS = 60_000;

const complaintSchema = z.object({
  message: z.string(),
  errors: z
    .array(
      z.union([
        z.string(),
        z.object({ message: z.string().optional(), field: z.string().optional(), code: z.string().optional() }),
      ]),
    )
    .nullish()
    .catch(undefined),
});

/** Undefined for text that is not JSON, which no schema here accepts. */
export function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** What the forge gave as its reason. A proxy's page gives none. */
export function complaintIn(text: string): string {
  const { data } = complaintSchema.safeParse(jsonOf(text));
  const details = (data?.errors ?? []).map((error) =>
    typeof error === "string" ? error : (error.message ?? [error.field, error.code].join(" ")),
  );
  return [data?.message, ...details].filter(Boolean).join(": ");
}

function retryTime(headers: Headers, now: number): number | undefined {
  const after = headers.get("retry-after") ?? "";
  const reset = headers.get("x-ratelimit-remaining") === "0" ? headers.get("x-ratelimit-reset") : null;
  // Dates are by the server's clock, which may differ from this one.
  const skew = now - (Date.parse(headers.get("date") ?? "") || now);
  const at = /^\d{1,9}$/.test(after)
    ? now + Number(after) * 1000
    : (Date.parse(after) || Number.parseInt(reset ?? "", 10) * 1000) + skew;
  return Number.isNaN(new Date(at).getTime()) ? undefined : Math.max(at, now + 1000);
}

export interface Failure {
  /** Such as `GET https://host/path`. */
  readonly request: string;
  readonly status: number;
  readonly headers: Headers;
  readonly complaint: string;
  /** How to give a token that will do. */
  readonly tokenHint: string;
}

export function errorOf({ request, status, headers, complaint, tokenHint }: Failure, now: number): ForgeError {
  const reply = `${request} gave ${status}${complaint && `: ${complaint}`}`;
  const retryAt = retryTime(headers, now);
  if (status === 429 || (status === 403 && (retryAt !== undefined || /rate limit|abuse detection/i.test(complaint)))) {
    const at = retryAt ?? now + MINUTE_MS;
    const hint = `Try again after ${new Date(at).toISOString()}.`;
    return new ForgeError("forge-rate-limited", `The forge's rate limit is reached. ${reply}`, {
      hint,
      status,
      retryAt: at,
    });
  }
  if (status === 401) {
    return new ForgeError("forge-unauthorized", `The forge does not accept the token. ${reply}`, {
      hint: tokenHint,
      status,
    });
  }
  if (status === 404 || status === 410) {
    const hint =
      "Check the forge's address and the repository's name. A private repository is also not found when the token may not read it.";
    return new ForgeError("forge-not-found", `The forge did not find it. ${reply}`, { hint, status });
  }
  if (status >= 500 || status === 408) {
    const hint = "Try again when the forge works.";
    return new ForgeError("forge-unreachable", `The forge failed. ${reply}`, { hint, status, retryAt });
  }
  const hint = status === 403 ? tokenHint : "Mend what the forge names, then try again.";
  return new ForgeError("forge-refused", `The forge refused. ${reply}`, { hint, status });
}

export function badReply(request: string, problem: string): ForgeError {
  return new ForgeError("forge-bad-reply", `The reply to ${request} cannot be used: ${problem}`, {
    hint: "Check that forge.url is the address of the forge itself, and that forge.kind is its kind.",
  });
}
