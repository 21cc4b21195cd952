import { type AgentExit, type AgentOutcome, type AgentReport, clip, clipTail } from "@dogged/core";
import { retryAtIn } from "./retry-at.js";

/** How one start of an agent ended. */
export type Ending = Omit<AgentReport, "usage" | "conversation">;

const MAX_ERROR = 4000;

const STATUS = /(?:^|\b(?:status|code|error|http)(?:[ _]?code)?\W{1,4})([45]\d\d)\b/i;
const PER_MINUTE = /per[ _-]?min|\b[RT]PM\b/i;

/** The first that matches wins: providers send a spent quota as a 429, a 403 or a 400, so it comes before those. */
const KINDS: readonly { outcome: AgentOutcome; words: RegExp; status?: RegExp; unless?: RegExp }[] = [
  {
    outcome: "usage-limit",
    words:
      /usage[ _]?limit|(?:hit|reached) your [\w -]{0,20}limit|(?:hour|daily|weekly|monthly|session|spend(?:ing)?) limit|insufficient[ _](?:quota|credits|balance)|credit balance|out of (?:credits|budget|extra usage)|billing_error|(?:exceeded|exhausted) your [\w ]{0,20}(?:quota|capacity)|quota exceeded|TerminalQuotaError/i,
    status: /402/,
    unless: new RegExp(`${PER_MINUTE.source}|not your usage limit`, "i"),
  },
  {
    outcome: "rate-limit",
    words: /rate[ _-]?limit|too many requests|resource[ _]exhausted|throttl|quota/i,
    status: /429/,
  },
  {
    outcome: "context-overflow",
    words:
      /context[ _](?:length|window|size)|ContextOverflow|(?:prompt|input)[ _](?:is[ _])?too[ _]long|input token count|maximum prompt length|request_too_large/i,
    status: /413/,
  },
  { outcome: "output-limit", words: /max_output_tokens|output token (?:maximum|limit)|OutputLength/i },
  {
    outcome: "auth",
    words:
      /unauthori[sz]ed|unauthenticated|authentication|ProviderAuth|\bauth method|(?:invalid|incorrect|missing|no)[ _](?:x-)?api[ _-]?key|api[ _-]?key (?:not valid|is missing|expired)|missing environment variable|must specify the \w+_API_KEY|not (?:logged|signed) in|\/login|(?:log|sign) in again|token (?:has )?(?:expired|been revoked)/i,
    status: /401|403/,
  },
  {
    outcome: "network",
    words:
      /\bE(?:CONN[A-Z]+|NOTFOUND|TIMEDOUT|AI_AGAIN|(?:HOST|NET)UNREACH)\b|fetch failed|connection[ _]?(?:error|refused|reset|closed|failed)|(?:unable to|cannot) connect|socket (?:hang up|connection)|network|stream (?:disconnected|ended)|error sending request|request timed out|(?:^|: )terminated(?:$|[:\]])|other side closed/i,
    status: /408/,
  },
  {
    outcome: "unavailable",
    words: /overloaded|high demand|at capacity|service unavailable|bad gateway|server[ _]error/i,
    status: /5\d\d/,
  },
];

/** The program will say the same next time. */
const REFUSAL =
  /(?:unknown|unrecognized|unexpected|invalid) (?:option|argument|flag)|model_?not_?found|(?:unknown|invalid|unsupported) model|issue with the selected model|\bmodels?\b[^\n]{0,120}(?:not found|does not exist|not supported)/i;

/** Some programs answer a flag that they do not know with their help alone. */
const HELP = /^ +-h, --help\b/m;

/** The agent finished its turn with `text` as its final message. */
export function answered(text: string, stopReason?: string): Ending {
  return text.trim() === ""
    ? { outcome: "empty-output", text: "", stopReason, error: "The agent's final message was empty." }
    : { outcome: "ok", text, stopReason };
}

/** The model reached its output limit after saying `text`. */
export function cutShort(text: string, stopReason: string): Ending {
  return { outcome: "output-limit", text, stopReason, error: "The model reached its output limit before it finished." };
}

/** Classifies an error that the program itself reported, never anything that the model said. */
export function failed(message: string, now: number, httpStatus?: number): Ending {
  const error = clip(message.trim(), MAX_ERROR);
  const code = String(httpStatus ?? STATUS.exec(error)?.[1] ?? "");
  const kind = KINDS.find(
    ({ words, status, unless }) => (words.test(error) || status?.test(code)) && !unless?.test(error),
  );
  const outcome = kind?.outcome ?? "crashed";
  const limited = outcome === "rate-limit" || outcome === "usage-limit";
  return {
    outcome,
    text: "",
    error,
    ...(limited ? { retryAt: retryAtIn(error, now) } : {}),
    ...(outcome === "crashed" && (code === "404" || REFUSAL.test(error)) ? { permanent: true } : {}),
  };
}

/** Whether the process ended of its own accord. Shells and runtimes turn a signal into 128 plus its number. */
export function exitedByItself({ code }: AgentExit): boolean {
  return code !== null && ![129, 130, 137, 143].includes(code);
}

function describeExit({ code, signal }: AgentExit): string {
  if (signal !== null) return `was ended by ${signal}`;
  return code === null ? "ended" : `exited with code ${code}`;
}

/** The process ended without a result. `complaint` is the part of its stderr that can be trusted to say why. */
export function died(exit: AgentExit, complaint: string): Ending {
  if (exitedByItself(exit) && HELP.test(complaint)) {
    const error = `The agent refused its arguments: ${clip(complaint.trim().split("\n", 1)[0] ?? "", MAX_ERROR)}`;
    return { outcome: "crashed", text: "", error, permanent: true };
  }
  const why = clipTail(complaint.trim(), MAX_ERROR);
  const error = `The agent ${describeExit(exit)}${why === "" ? " before it finished." : `: ${why}`}`;
  // The shell's codes for a program that cannot be run, and for one that is not there.
  if (exit.code === 126 || exit.code === 127) return { outcome: "crashed", text: "", error, permanent: true };
  return exitedByItself(exit) ? { ...failed(why, exit.endedAt), error } : { outcome: "crashed", text: "", error };
}
