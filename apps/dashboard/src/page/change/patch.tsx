import type { VNode } from "preact";
import { Some } from "../parts/basics.js";

const TYPES: Readonly<Record<string, string>> = { "+": "add", "-": "del" };

/** The text of a patch file, for which there may be no snapshots. */
export function PatchText({ text }: { text: string }): VNode {
  const typeOf = (line: string): string | undefined =>
    /^(\+\+\+|---) /.test(line) ? undefined : TYPES[line.charAt(0)];
  return (
    <div class="card diff patch">
      <Some items={text.trimEnd().split("\n")} first={5000}>
        {(line, at) => (
          <div key={at} class={`line ${typeOf(line) ?? "same"}`}>
            <code>{line || " "}</code>
          </div>
        )}
      </Some>
    </div>
  );
}
