import type { Fact } from "@dogged/sdk";
import type { VNode } from "preact";
import { capitalized, isWebAddress } from "../model/format.js";
import { Text } from "./basics.js";

/** Only the addresses that a fact names as its links become links. */
function FactText({ fact: { text = "", links = [] } }: { fact: Fact }): VNode {
  const linked = new Set(links.filter(isWebAddress));
  if (linked.size === 0) return <Text text={text} />;
  return (
    <pre class="prose">
      {text.split(/(\s)/).map((word, index) =>
        linked.has(word) ? (
          <a key={index} href={word} target="_blank" rel="noreferrer">
            {word}
          </a>
        ) : (
          word
        ),
      )}
    </pre>
  );
}

export function Facts({ facts }: { facts: readonly Fact[] }): VNode | null {
  const given = facts.filter(({ text }) => text);
  if (given.length === 0) return null;
  return (
    <dl class="card facts">
      {given.map((fact) => (
        <div key={fact.name}>
          <dt class="muted">{capitalized(fact.name)}</dt>
          <dd>
            <FactText fact={fact} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
