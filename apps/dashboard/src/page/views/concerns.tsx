import type { Finding } from "@dogged/sdk";
import type { VNode } from "preact";
import { hrefOf, type Route } from "../live/route.js";
import { counted } from "../model/format.js";
import type { View } from "../model/run.js";
import { Some } from "../parts/basics.js";

export const placeOf = ({ path, line }: Finding): string | undefined => (line === undefined ? path : `${path}:${line}`);

/** With `review`, the route of a Review tab, its place is a link to its line there. */
export function Concern({ concern, review }: { concern: Finding; review?: Route | undefined }): VNode {
  const file = placeOf(concern);
  const place = <code>{file}</code>;
  return (
    <p>
      {file !== undefined && (review ? <a href={hrefOf({ ...review, tab: "review", file })}>{place}</a> : place)}{" "}
      {concern.message} <span class="muted">{concern.code}</span>
    </p>
  );
}

/** Where a person should look before trusting the run's work. */
export function Concerns({ view: { id, concerns, imported } }: { view: View }): VNode | null {
  if (concerns.length === 0) return null;
  return (
    <section class="notice warn ask concerns" aria-label="Concerns">
      <div>
        <h2>{counted(concerns.length, "concern")} to look at before you rely on this work</h2>
        <Some items={concerns} first={5}>
          {(concern, index) => <Concern key={index} concern={concern} review={imported ? undefined : { run: id }} />}
        </Some>
      </div>
    </section>
  );
}
