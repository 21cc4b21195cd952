import type { Finding } from "@dogged/sdk";
import type { VNode } from "preact";
import { counted } from "../model/format.js";
import type { View } from "../model/run.js";
import { Some } from "../parts/basics.js";

export function Concern({ concern: { code, path, line, message } }: { concern: Finding }): VNode {
  return (
    <p>
      {path !== undefined && <code>{line === undefined ? path : `${path}:${line}`}</code>} {message}{" "}
      <span class="muted">{code}</span>
    </p>
  );
}

/** Where a person should look before trusting the run's work. */
export function Concerns({ view: { concerns } }: { view: View }): VNode | null {
  if (concerns.length === 0) return null;
  return (
    <section class="notice warn ask concerns" aria-label="Concerns">
      <div>
        <h2>{counted(concerns.length, "concern")} to look at before you rely on this work</h2>
        <Some items={concerns} first={5}>
          {(concern, index) => <Concern key={index} concern={concern} />}
        </Some>
      </div>
    </section>
  );
}
