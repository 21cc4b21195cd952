import { maskBinaryHunks } from "./binary-patch.js";
import { isSecret } from "./secret-names.js";

type Environment = Readonly<Record<string, string | undefined>>;

/** Masks the secrets in a text. Remove escape sequences first and shorten afterwards: either can split a secret. */
export type Redactor = (text: string) => string;

export const MASK = "[redacted]";

// Each pattern starts at the edge of a word or has a bounded length, which keeps the time linear.
const EDGE = String.raw`(?:(?<![\w-])|(?<=\\[nrt]|\[[0-9;]{1,12}m))`;
const KEY_SHAPES = new RegExp(
  `${EDGE}(?:${[
    String.raw`sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}`,
    String.raw`sk-(?=[\w-]{0,40}[A-Za-z0-9]{20})[\w-]{20,}`,
    "[sr]k_(?:live|test)_[A-Za-z0-9]{16,}",
    "gh[pousr]_[A-Za-z0-9]{30,}",
    String.raw`github_pat_\w{30,}`,
    String.raw`(?:glpat-|xox[abeprs]-|xapp-\d-|pypi-AgE|ya29\.|GOCSPX-)[\w-]{20,}`,
    "(?:npm_|hf_|gsk_|xai-|pplx-|whsec_|dop_v1_)[A-Za-z0-9]{30,}",
    "AGE-SECRET-KEY-1[A-Z0-9]{50,}",
    "(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])",
    String.raw`AIza[\w-]{35}`,
    String.raw`eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*`,
  ].join("|")})`,
  "g",
);

const KEY_LABEL = "[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----";
// In a patch, each line of a key may begin with a minus sign.
const WHOLE_KEY = `(?:[^-]|-(?!----)){0,16000}-?-----END ${KEY_LABEL}`;
const KEY_CUT_SHORT = String.raw`(?:(?:\s|\\[rn]){1,20}-?[A-Za-z0-9+/=]{16,200}){1,400}`;
const PRIVATE_KEY = new RegExp(`-----BEGIN ${KEY_LABEL}(?:${WHOLE_KEY}|${KEY_CUT_SHORT})`, "g");
const KEY_LINES = String.raw`(?:(?:[-+]? {1,40}|-)?[A-Za-z0-9+/=]{4,80}\r?\n){1,400}`;
/** What a cut or a hunk leaves of a key's end. Other lines of base64 match too, so that none is read twice. */
const KEY_END = new RegExp(`^${KEY_LINES}([-+]? {0,40}-----END ${KEY_LABEL})?`, "gm");
/** A hunk's heading repeats a line from above it. */
const KEY_IN_HEADING = /^(@@ [-+\d, ]{1,50} @@ )[A-Za-z0-9+/=]{40,80}$/gm;
const PUTTY_KEY = new RegExp(String.raw`(Private-Lines: \d+\r?\n)${KEY_LINES}`, "g");

function maskPrivateKeys(text: string): string {
  const masked = text.replace(PRIVATE_KEY, MASK).replace(PUTTY_KEY, `$1${MASK}\n`);
  if (!masked.includes("PRIVATE KEY")) return masked;
  return masked.replace(KEY_END, (lines, end) => (end ? MASK : lines)).replace(KEY_IN_HEADING, `$1${MASK}`);
}

const URL_PASSWORD = /(:\/\/[^\s/:@"'?#]{0,200}:)[^\s/"'?#]{1,400}(?=@)/g;
const AUTHORIZATION = /(authorization["']?: ?["']?(?:bearer|basic|token) )[\w.~+/=-]{8,}/gi;
/** `NAME=value` as a shell or a `.env` file has it, a flag with its value, or a query parameter. */
const ASSIGNMENT = /(?<![\w-])([\w-]{3,100})(=["']?)(?=[^\s"'\\&;,<>(){}[\]$`]{8})/g;
const ASSIGNED_VALUE = /[^\s"'\\&;,<>(){}[\]`]+/y;
const QUOTED_FIELD = /(?<![\w-])([\w-]{3,100})(["']?: ?["'])([\w.~+/=-]{12,400})(?=["'])/g;
/** Every pattern but the key shapes needs one of these, and most short texts have none. */
const PUNCTUATED = /[=@"']|-----|authorization|private-lines/i;
const SHORTEST_KEY = 20;

/** Source code has `token=nextToken` and `"password": "Your password"`; only generated values mix in digits. */
function looksGenerated(value: string): boolean {
  return /\d/.test(value) && /[A-Za-z]/.test(value);
}

function maskAssignments(text: string): string {
  let masked = "";
  let done = 0;
  for (const { 0: match, 1: name = "", index } of text.matchAll(ASSIGNMENT)) {
    if (index < done) continue;
    const start = index + match.length;
    ASSIGNED_VALUE.lastIndex = 0;
    const sample = ASSIGNED_VALUE.exec(text.slice(start, start + 200))?.[0] ?? "";
    const variable = name === name.toUpperCase() && !sample.startsWith("process.env");
    if (!isSecret(name, sample) || !(variable || looksGenerated(sample))) continue;
    ASSIGNED_VALUE.lastIndex = start;
    ASSIGNED_VALUE.test(text);
    masked += text.slice(done, start) + MASK;
    done = ASSIGNED_VALUE.lastIndex;
  }
  return masked + text.slice(done);
}

/** Each secret of the environments as it is, as JSON and a URL spell it, and line by line. Longest first. */
export function secretsOf(...envs: Environment[]): string[] {
  const forms = new Set<string>();
  for (const [name, raw] of envs.flatMap((env) => Object.entries(env))) {
    const value = raw?.trim();
    if (!value || !isSecret(name, value)) continue;
    const wellFormed = Buffer.from(value).toString();
    forms.add(value).add(JSON.stringify(value).slice(1, -1)).add(encodeURIComponent(wellFormed));
    for (const line of value.split(/\r?\n/)) if (line.trim().length >= 32) forms.add(line.trim());
  }
  return [...forms].filter((form) => !MASK.includes(form)).sort((a, b) => b.length - a.length);
}

/** Masks known key shapes, private keys, passwords in URLs, and the values of secret-named variables; also in binary patches. */
export function createRedactor(...envs: Environment[]): Redactor {
  const secrets = secretsOf(...envs);
  const redact: Redactor = (text) => {
    const isPlain = !PUNCTUATED.test(text);
    let masked = isPlain ? text : maskPrivateKeys(text);
    for (const secret of secrets) masked = masked.replaceAll(secret, MASK);
    if (isPlain) return masked.length < SHORTEST_KEY ? masked : masked.replace(KEY_SHAPES, MASK);
    return maskAssignments(masked)
      .replace(KEY_SHAPES, MASK)
      .replace(URL_PASSWORD, `$1${MASK}`)
      .replace(AUTHORIZATION, `$1${MASK}`)
      .replace(QUOTED_FIELD, (match, name: string, between: string, value: string) =>
        isSecret(name, value) && looksGenerated(value) ? name + between + MASK : match,
      );
  };
  return (text) => redact(maskBinaryHunks(text, (content) => redact(content) !== content, MASK));
}

/** A copy of a JSON value with its strings masked, and whole values masked under secret names. Keys stay. */
export function redactJson<T>(value: T, redact: Redactor): T {
  // A field's name stays, so that the value keeps its shape. Any other key may be a URL or a token.
  const maskedKey = (key: string): string => (/^[a-zA-Z]*$/.test(key) ? key : redact(key));
  const visit = (item: unknown, name: string): unknown => {
    if (typeof item === "string") {
      const secret =
        isSecret(name, item) && (name === name.toUpperCase() || (looksGenerated(item) && !/\s/.test(item)));
      return secret ? MASK : redact(item);
    }
    if (Array.isArray(item)) return item.map((element) => visit(element, ""));
    if (typeof item !== "object" || item === null) return item;
    if ("toJSON" in item && typeof item.toJSON === "function") return visit(item.toJSON(), name);
    // The spread keeps a key such as `__proto__` as a plain field, and is far quicker than building from entries.
    const copy: Record<string, unknown> = { ...item };
    const keys = Object.keys(copy);
    for (const key of keys) copy[key] = visit(copy[key], key);
    if (keys.every((key) => maskedKey(key) === key)) return copy;
    return Object.fromEntries(keys.map((key) => [maskedKey(key), copy[key]]));
  };
  return visit(value, "") as T;
}
