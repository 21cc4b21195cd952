import type { RunWarning } from "@dogged/sdk";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useCallWarnings } from "../live/warnings.js";
import { dateTime } from "../model/format.js";
import type { Run } from "../model/run.js";
import { Button, Some } from "../parts/basics.js";

const keyOf = ({ at, text }: RunWarning): string => `${at} ${text}`;

/** What the page's own actions and the run's background runners have warned of, the latest first. */
export function Warnings({ run }: { run: Run }): VNode | null {
  const [dismissed, setDismissed] = useState<ReadonlySet<string>>(new Set());
  const all = [...useCallWarnings(run.view.id), ...run.warnings];
  const shown = all.filter((warning) => !dismissed.has(keyOf(warning))).sort((a, b) => b.at.localeCompare(a.at));
  if (shown.length === 0) return null;
  return (
    <section class="notice warn ask" aria-label="Warnings">
      <div role="status">
        <Some items={shown} first={3}>
          {(warning) => (
            <p key={keyOf(warning)} class="prose">
              <span class="muted">{dateTime(warning.at)}</span> {warning.text}
            </p>
          )}
        </Some>
      </div>
      <Button text="Dismiss" onClick={() => setDismissed(new Set(all.map(keyOf)))} />
    </section>
  );
}
