import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { DoggedError, PROGRAM } from "@dogged/errors";

export const SECURITY_HEADERS = {
  "content-security-policy": [
    "default-src 'none'",
    ...["script-src", "style-src", "img-src", "connect-src"].map((kind) => `${kind} 'self'`),
    ...["base-uri", "form-action", "frame-ancestors"].map((kind) => `${kind} 'none'`),
    "require-trusted-types-for 'script'",
  ].join("; "),
  "cache-control": "no-store",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  // The address holds the token. With `no-referrer`, a browser may send the page's own posts with a null Origin.
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

/** Any port, as a tunnel may end on another. What keeps out a rebound DNS name is the name. */
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

/** Throws unless the request may be served. Gives its path after the token, and its query. */
export function admit(request: IncomingMessage, token: string): { path: string; query: URLSearchParams } {
  const { host = "", origin } = request.headers;
  const hint = `Open the address that \`${PROGRAM} ui\` printed last. It holds a token, which changes at each start.`;
  if (!LOOPBACK.test(host)) throw new DoggedError("wrong-host", "The dashboard answers only on loopback.", { hint });
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new DoggedError("wrong-origin", "The dashboard answers only its own page.", { hint });
  }
  const [, given = "", path = "", query = ""] = /^\/([^/?]*)([^?]*)\??(.*)$/.exec(request.url ?? "") ?? [];
  if (!timingSafeEqual(digest(given), digest(token))) {
    throw new DoggedError("wrong-token", "This address is out of date or incomplete.", { hint });
  }
  return { path, query: new URLSearchParams(query) };
}
