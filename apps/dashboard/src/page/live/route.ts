import { useEffect } from "preact/hooks";
import { useLatest } from "./viewport.js";

/** What is on screen. It stands in the address after `#`, so that reloading and going back work. */
export type Route = { readonly [Key in "run" | "tab" | "node" | "turn" | "step" | "file"]?: string | undefined };

export function hrefOf(route: Route): string {
  const given = Object.entries(route).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return `#${new URLSearchParams(given)}`;
}

export function go(route: Route): void {
  location.hash = hrefOf(route);
}

export function useRoute(): Route {
  const hash = useLatest("hashchange", () => location.hash);
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Dogged`;
  }, [title]);
}
