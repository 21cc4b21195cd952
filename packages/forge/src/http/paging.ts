export interface Page {
  /** Counted from 1. */
  readonly number: number;
  readonly query: URLSearchParams;
  readonly headers: Headers;
  /** Whether the forge answered that the page has not changed, so that `headers` are old. */
  readonly isCached: boolean;
  /** How many of its items were on no earlier page. */
  readonly fresh: number;
  /** How many items have been read, and the most on one page. */
  readonly seen: number;
  readonly largest: number;
}

/** The query for the page after this one, if there may be one. The path stays, so paging cannot leave the forge. */
export type NextPage = (page: Page) => URLSearchParams | undefined;

function numbered({ query, number }: Page): URLSearchParams {
  const next = new URLSearchParams(query);
  next.set("page", String(number + 1));
  return next;
}

export const nextByLink: NextPage = (page) => {
  const link = /<[^<>?]*\?([^<>]*)>; *rel="next"/.exec(page.headers.get("link") ?? "");
  if (link) return new URLSearchParams(link[1]);
  // A full last page stays the same when another begins after it.
  return page.isCached && page.fresh > 0 ? numbered(page) : undefined;
};

/** For a server that may cap the size of a page, ignore paging, or count items that it does not show. */
export const nextByCount: NextPage = (page) => {
  const total = Number(page.headers.get("x-total-count") ?? Number.NaN);
  if (page.seen >= total) return undefined;
  return page.fresh > 0 || page.number * Math.max(page.largest, 1) < total ? numbered(page) : undefined;
};
