import type { Alert } from "@dogged/sdk";
import type { VNode } from "preact";
import { hrefOf } from "../live/route.js";
import { capitalized } from "../model/format.js";
import { caveatsOf } from "../model/outstanding.js";
import type { View } from "../model/run.js";
import { Some } from "../parts/basics.js";

function Title({ run, alert: { title, step, node } }: { run: string; alert: Alert }): VNode {
  const place = node ? { tab: "graph", node } : step && { tab: "transcript", step };
  return <strong>{place ? <a href={hrefOf({ run, ...place })}>{title}</a> : title}</strong>;
}

/** What the run's status alone would hide. */
export function Alerts({ view }: { view: View }): VNode | null {
  const { alerts = [] } = view.overview;
  const caveats = caveatsOf(view.outstanding);
  if (caveats.length + alerts.length === 0) return null;
  return (
    <section class="notice warn alerts" aria-label="Alerts">
      {caveats.map(({ label, text, command }) => (
        <p key={label}>
          <strong>{capitalized(label)}</strong> {text} {command && <code>{command}</code>}
        </p>
      ))}
      <Some items={alerts} first={5}>
        {(alert, index) => (
          <p key={index}>
            <Title run={view.id} alert={alert} /> <span>{alert.text}</span>
          </p>
        )}
      </Some>
    </section>
  );
}
