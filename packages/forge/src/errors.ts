import { DoggedError, type DoggedErrorOptions } from "@dogged/errors";

export type ForgeErrorCode =
  /** No answer, none in time, or a failure of the server. Trying later may help, and a write may have happened. */
  | "forge-unreachable"
  /** The token is wrong or has expired. */
  | "forge-unauthorized"
  | "forge-not-found"
  /** The forge understood and said no. */
  | "forge-refused"
  /** Comes with `retryAt`. */
  | "forge-rate-limited"
  /** What answered does not speak this forge's API. */
  | "forge-bad-reply"
  | "forge-bad-settings";

export interface ForgeErrorOptions extends DoggedErrorOptions {
  readonly retryAt?: number | undefined;
  readonly status?: number;
}

/** Its message and hint never hold the token. */
export class ForgeError extends DoggedError<ForgeErrorCode> {
  override readonly name: string = "ForgeError";
  /** When a rate limit ends, in milliseconds since 1970. */
  readonly retryAt: number | undefined;
  /** The HTTP status, if there was a reply. */
  readonly status: number | undefined;

  constructor(code: ForgeErrorCode, message: string, options: ForgeErrorOptions) {
    super(code, message, options);
    this.retryAt = options.retryAt;
    this.status = options.status;
  }
}
