import type { RunEvidence, Undoing } from "@dogged/sdk";
import type { VNode } from "preact";
import { Changes } from "../change/changes.js";
import { whole } from "../model/format.js";
import type { View } from "../model/run.js";
import { Mark, Section, Some } from "../parts/basics.js";

const TITLES = { checks: "Checks that passed", fixedTests: "Tests from red to green", newTests: "New tests" };
const LISTS = ["checks", "fixedTests", "newTests"] as const;

export function EvidenceLists({ evidence }: { evidence: RunEvidence | undefined }): VNode | null {
  const current = evidence && {
    ...evidence,
    checks: evidence.checks.filter((check) => !evidence.outdated?.includes(check)),
  };
  const lists = LISTS.flatMap((name) => (current?.[name].length ? [{ name, items: current[name] }] : []));
  if (lists.length === 0) return null;
  return (
    <div class="columns evidence">
      {lists.map(({ name, items }) => (
        <section key={name} class="card" aria-label={TITLES[name]}>
          <h3>
            {TITLES[name]} ({whole(items.length)})
          </h3>
          <Some items={items} first={4}>
            {(item, index) => (
              <p key={index}>
                <Mark status="passed" /> {name === "checks" ? <code>{item}</code> : <span>{item}</span>}
              </p>
            )}
          </Some>
        </section>
      ))}
    </div>
  );
}

/** What no check has seen of a finished run's work. A forced run says that at its top. */
export function Unverified({ view: { status, size, evidence, outstanding } }: { view: View }): VNode | null {
  if (!evidence || !size?.files) return null;
  if (evidence.outdated) {
    return (
      <div class="notice warn">
        <p>The files were changed after these checks passed, and they have not run since.</p>
        <pre class="code">{evidence.outdated.join("\n")}</pre>
      </div>
    );
  }
  const isUnchecked = status === "succeeded" && evidence.checks.length === 0 && !outstanding?.forced;
  return isUnchecked ? <p class="notice warn">No check has verified this change.</p> : null;
}

/** `id` is the run on screen. */
export function Undone({ id, undone }: { id: string; undone: readonly Undoing[] }): VNode | null {
  if (undone.length === 0) return null;
  return (
    <Section title="What Dogged undid">
      <Some items={undone} first={3}>
        {({ run, part, paths, trees, patch }, index) => {
          const names = <pre class="code">{paths.join("\n")}</pre>;
          return (
            <div key={index} class="notice warn section">
              <p class="prose">
                <strong>{part || "A step"}</strong>
                {run === id || run.startsWith(`${id}+`) ? "" : ` of ${run}`} changed what it may not, so Dogged put that
                back. It is not a part of the work.
                {patch && <small class="hint">{patch}</small>}
              </p>
              {trees ? <Changes id={run} trees={trees} otherwise={names} /> : names}
            </div>
          );
        }}
      </Some>
    </Section>
  );
}
