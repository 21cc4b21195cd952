import { PROGRAM } from "@dogged/errors";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useRoute } from "./live/route.js";
import { type Link, useLink } from "./live/stream.js";
import { runKey } from "./model/runs.js";
import { Button } from "./parts/basics.js";
import { RunPage } from "./views/run-page.js";
import { RunsPage } from "./views/runs-page.js";

const THEMES = ["auto", "light", "dark"] as const;

function ThemeSwitch(): VNode {
  const [theme, setTheme] = useState(() => THEMES.find((name) => name === localStorage.getItem("theme")) ?? "auto");
  useEffect(() => {
    document.documentElement.dataset.theme = theme;
    localStorage.setItem("theme", theme);
  }, [theme]);
  const next = THEMES[THEMES.indexOf(theme) + 1] ?? "auto";
  return (
    <Button icon="contrast" text={theme} class="quiet" aria-label={`Theme: ${theme}`} onClick={() => setTheme(next)} />
  );
}

const LINK_WORDS: Readonly<Record<Link, string>> = { live: "Live", lost: "Reconnecting…", refused: "Disconnected" };
const LINK_TONES: Readonly<Record<Link, string>> = { live: "good", lost: "warn", refused: "bad" };

export function App(): VNode {
  const route = useRoute();
  const link = useLink();
  return (
    <>
      <header class="top">
        <a class="brand" href="#all">
          <img src="icon.svg" alt="" width="24" height="24" /> Dogged
        </a>
        <span class={`link ${LINK_TONES[link]}`} role="status">
          {LINK_WORDS[link]}
        </span>
        <ThemeSwitch />
      </header>
      {link !== "live" && (
        <p class={`banner ${LINK_TONES[link]}`}>
          What you see may be out of date. If <code>{PROGRAM} ui</code> was started again, open the new address that it
          printed.
        </p>
      )}
      <main>
        {route.run ? (
          <RunPage key={runKey(route.project, route.run)} id={route.run} route={route} />
        ) : (
          <RunsPage route={route} />
        )}
      </main>
    </>
  );
}
