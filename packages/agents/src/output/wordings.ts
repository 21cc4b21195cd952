// What the errors of agents and providers mean. To teach Dogged another, add its words to a row here, and the whole
// message to test/drivers/wordings.ts.
import type { AgentOutcome } from "@dogged/core";

export interface Wording {
  readonly outcome: AgentOutcome;
  /** The row applies if the message has any of these, or else that HTTP status. */
  readonly words: readonly RegExp[];
  readonly status?: RegExp;
  readonly unless?: RegExp;
  /** Waiting cannot help. */
  readonly permanent?: true;
  /** How long to wait, where the message does not say. */
  readonly waitMs?: number;
}

/** The first row that applies wins. Providers send a spent quota as a 429, a 403 or a 400, so it comes before those. */
export const WORDINGS: readonly Wording[] = [
  {
    // The account's plan does not include what was asked for, though the words are those of a limit.
    outcome: "auth",
    permanent: true,
    words: [
      /(?:credits|extra usage) (?:are |is )?required for/i,
      /to use codex with your chatgpt plan|usage_not_included/i,
      /(?:not available|not included) (?:with|in|on) (?:your|the) [\w ]{0,30}plan/i,
      /\blimit: 0(?![\d.]\d|\d)/i,
    ],
  },
  {
    // Several agents share one sign-in.
    outcome: "unavailable",
    waitMs: 60_000,
    words: [/another [\w ]{0,30}process is refreshing/i],
  },
  { outcome: "rate-limit", words: [/not your usage limit|temporarily limiting requests/i] },
  {
    outcome: "usage-limit",
    words: [
      /usage[ _]?limit/i,
      /(?:hit|reached) your [\w -]{0,20}limit/i,
      /(?:hour|daily|weekly|monthly|session) limit/i,
      /spend(?:ing)?[ _](?:limit|cap)/i,
      /insufficient[ _](?:quota|credits|balance)/i,
      /credit balance|billing_error/i,
      /out of (?:credits|budget|extra usage|usage)/i,
      /(?:exceeded|exhausted) your [\w ]{0,20}(?:quota|capacity)/i,
      /quota exceeded|TerminalQuotaError/i,
    ],
    status: /402/,
    unless: /per[ _-]?min|\b[RT]PM\b/i,
  },
  {
    outcome: "rate-limit",
    words: [/rate[ _-]?limit/i, /too many requests/i, /resource[ _]exhausted/i, /throttl/i, /quota/i],
    status: /429/,
  },
  {
    outcome: "context-overflow",
    words: [
      /context[ _](?:length|window|size)|ContextOverflow/i,
      /(?:prompt|input)[ _](?:is[ _])?too[ _]long/i,
      /input token count|maximum prompt length/i,
      /request_too_large/i,
    ],
    status: /413/,
  },
  { outcome: "output-limit", words: [/max_output_tokens/i, /output token (?:maximum|limit)|OutputLength/i] },
  {
    outcome: "auth",
    words: [
      /unauthori[sz]ed|unauthenticated|authentication|ProviderAuth|\bauth method/i,
      /(?:invalid|incorrect|missing|no)[ _](?:x-)?api[ _-]?key/i,
      /api[ _-]?key (?:not valid|is missing|expired)/i,
      /missing environment variable|must specify the \w+_API_KEY/i,
      /not (?:logged|signed) in|\/login|(?:log|sign) in again/i,
      /token (?:has )?(?:expired|been revoked)/i,
    ],
    status: /401|403/,
  },
  {
    outcome: "network",
    words: [
      /\bE(?:CONN[A-Z]+|NOTFOUND|TIMEDOUT|AI_AGAIN|(?:HOST|NET)UNREACH)\b/i,
      /fetch failed|error sending request|request timed out/i,
      /connection[ _]?(?:error|refused|reset|closed|failed)|(?:unable to|cannot) connect/i,
      /socket (?:hang up|connection)|other side closed/i,
      /network|stream (?:disconnected|ended)/i,
      /(?:^|: )terminated(?:$|[:\]])/i,
    ],
    status: /408/,
  },
  {
    outcome: "unavailable",
    words: [
      /overloaded|high (?:demand|load)/i,
      /at capacity|no capacity available/i,
      /(?:service|temporarily) unavailable|bad gateway|server[ _]error/i,
    ],
    status: /5\d\d/,
  },
  {
    // The program refuses its arguments or its model.
    outcome: "crashed",
    permanent: true,
    words: [
      /(?:unknown|unrecognized|unexpected|invalid) (?:option|argument|flag)/i,
      /model_?not_?found|(?:unknown|invalid|unsupported) model|issue with the selected model/i,
      /\bmodels?\b[^\n]{0,120}(?:not found|does not exist|not supported)/i,
    ],
    status: /404/,
  },
];

const STATUS = /(?:^|\b(?:status|code|error|http)(?:[ _]?code)?\W{1,4})([45]\d\d)\b/i;

export function wordingOf(message: string, httpStatus?: number): Wording | undefined {
  const code = String(httpStatus ?? STATUS.exec(message)?.[1] ?? "");
  return WORDINGS.find(
    ({ words, status, unless }) =>
      (words.some((word) => word.test(message)) || status?.test(code)) && !unless?.test(message),
  );
}
