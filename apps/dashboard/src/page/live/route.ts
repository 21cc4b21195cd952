import { useEffect } from "preact/hooks";
import { useLatest } from "./viewport.js";

type RouteKey = "project" | "filter" | "run" | "tab" | "node" | "turn" | "step" | "file" | "part" | "only";

/**
 * What is on screen. It stands in the address after `#`, so that reloading and going back work. `project` is a key
 * that the server gave, in a dashboard of all projects.
 */
export type Route = { readonly [Key in RouteKey]?: string | undefined };

let shown: Route = {};
let lastList: Route = {};

/** It stays in the project on screen, unless `route` has a `project`. */
export function hrefOf(route: Route): string {
  const entries = Object.entries({ project: shown.project, ...route });
  const given = entries.filter((entry): entry is [string, string] => entry[1] !== undefined);
  return `#${given.length > 0 ? new URLSearchParams(given) : "all"}`;
}

/** The list of runs, with the filter that it was left with. */
export const listHref = (): string => hrefOf({ filter: lastList.filter, project: lastList.project });

/** The address of the run on screen, or else of the list, whatever is picked inside it. */
export const pageHref = (): string => hrefOf({ run: shown.run });

/** The address of a request about the project on screen. */
export function requestUrl(path: string, query: Record<string, string> = {}): string {
  const search = String(new URLSearchParams({ ...query, ...(shown.project && { project: shown.project }) }));
  return search ? `${path}?${search}` : path;
}

export function go(route: Route): void {
  location.hash = hrefOf(route);
}

/** As `go`, but it adds nothing to the browser's history. */
export function rewrite(route: Route): void {
  history.replaceState(null, "", hrefOf(route));
  dispatchEvent(new Event("hashchange"));
}

/** For the page's root alone. */
export function useRoute(): Route {
  const hash = useLatest("hashchange", () => location.hash);
  shown = hash === "#all" ? {} : Object.fromEntries(new URLSearchParams(hash.slice(1)));
  if (!shown.run) lastList = shown;
  return shown;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Dogged`;
  }, [title]);
}
