const SECRET_WORD =
  /(?:^|_)(?:[A-Z]*(?:TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|APIKEY)|CREDENTIALS?|AUTH|AUTHORIZATION|COOKIE|PASS|PAT)(?:_|$)|._(?:KEY|PWD)(?:_|$)/;
// A quick first look, which nearly every name fails.
const PART_OF_A_SECRET_WORD = /token|secret|pass|key|credential|auth|cookie|pat|pwd/i;

// These say where a secret is or what it is like, or they name a key that opens nothing.
const ABOUT_A_SECRET =
  /_(?:FILE|PATH|DIR|SOCK|URL|URI|HOST|DOMAIN|ENDPOINT|ID|NAME|USER|USERNAME|TYPE|MODE|METHOD|PROVIDER|HELPER|COMMAND|CMD|STORE|BACKEND|ENV|VAR|LIMIT|COUNT|BUDGET|LENGTH|TTL|TIMEOUT|EXPIRY|EXPIRATION|MS|SECONDS|ENABLED)$|(?:PUBLIC|PRIMARY|FOREIGN|SORT|PARTITION|CACHE|CONFIG|IDEMPOTENCY|REQUEST|ISSUE|TICKET|OBJECT)_KEY/;

// Masking anything shorter would blank ordinary words and numbers wherever they occur.
const SHORTEST_SECRET = 8;

function isPath(value: string): boolean {
  // One base64 secret in 64 starts with a slash.
  const base64 = value.length >= 32 && /^[A-Za-z0-9+/=]+$/.test(value) && /[A-Z]/.test(value) && /\d/.test(value);
  return /^(?:~|\.{1,2})?\//.test(value) && !base64;
}

/** Whether a variable or field of this name, in any case style, holds a secret when it has this value. */
export function isSecret(name: string, value: string): boolean {
  if (value.length < SHORTEST_SECRET || name.length > 100 || !PART_OF_A_SECRET_WORD.test(name)) return false;
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[-.]/g, "_")
    .toUpperCase();
  if (!SECRET_WORD.test(words) || ABOUT_A_SECRET.test(words)) return false;
  return !isPath(value) && !/^(?:disabled|required|optional|undefined)$/i.test(value);
}
