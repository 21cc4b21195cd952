import type { Turn } from "@dogged/sdk";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Changes } from "../change/changes.js";
import { useCall } from "../live/call.js";
import { hrefOf, type Route } from "../live/route.js";
import { useTranscript } from "../live/transcript.js";
import { dotted, duration, spent, words } from "../model/format.js";
import type { Run } from "../model/run.js";
import { isActive, toneOf } from "../model/status.js";
import { Badge, Empty, Fold, Mark, Pending, Problem, Section, Text } from "../parts/basics.js";
import { Log } from "../parts/log.js";
import { CutOff } from "./transcript-tab.js";

const nameOf = ({ turn }: Turn): string => (turn === 0 ? "Before any work" : `Turn ${turn}`);

function statusOf({ turn, outcome }: Turn, { view }: Run): string {
  if (outcome === "open") return isActive(view.status) ? "running" : "interrupted";
  // Its checks or its judge were at work.
  return outcome === "claimed" && turn === view.turns && view.status === "interrupted" ? "interrupted" : outcome;
}

function Check({ check }: { check: NonNullable<Turn["checks"]>[number] }): VNode {
  const { command, passed, outcome, exitCode, durationMs, stdout, stderr } = check;
  const output = [stdout, stderr].filter((text) => text.trim()).join("\n");
  return (
    <details class="card diff" open={!passed}>
      <summary>
        <Mark status={passed ? "passed" : "failed"} />
        <code>{command}</code>
        <span class="muted">
          {dotted(outcome === "exited" ? `exit code ${exitCode}` : words(outcome), duration(durationMs))}
        </span>
      </summary>
      <Text text={output || "It printed nothing."} code tail />
    </details>
  );
}

/** Why the turn did not end the goal, and what Dogged took back. */
function Setbacks({ run: { view }, turn: { setbacks, undone, outcome } }: { run: Run; turn: Turn }): VNode {
  const tone = toneOf(outcome) === "bad" ? "bad" : "warn";
  return (
    <>
      {setbacks.map(({ title, text }, at) => (
        <section key={at} class={`notice ${tone}`} aria-label={title}>
          <strong>{title}</strong>
          {text && <Text text={text} />}
        </section>
      ))}
      {undone.length > 0 && (
        <Section title="Undone">
          <p>This change was not allowed, so Dogged put the files back.</p>
          {undone.map(({ paths, trees }, at) => {
            const names = <Text text={paths.join("\n")} code />;
            return trees && !view.imported ? <Changes key={at} id={view.id} trees={trees} otherwise={names} /> : names;
          })}
        </Section>
      )}
    </>
  );
}

function Work({ run, turn }: { run: Run; turn: Turn }): VNode {
  const { entries, error } = useTranscript(run, `turn-${turn.turn}`);
  const prompt = entries.findLast(({ type }) => type === "prompt");
  // A later prompt stays in: it shows where the turn was tried again.
  const said = entries[0]?.type === "prompt" ? entries.slice(1) : entries;
  const log = said.length > 0 ? <Log entries={said} /> : <p class="muted">Nothing was said.</p>;
  const isOpen = turn.outcome === "open";
  const isLive = isOpen && isActive(run.view.status);
  // With no answer, what the agent said last is the best account of it.
  const isInView = isOpen || (!turn.answer && said.length > 0);
  return (
    <>
      <Problem error={error} />
      <Fold title="Prompt">
        <Text text={prompt?.text ?? "No prompt is on record."} code />
      </Fold>
      {isInView ? (
        <Section title={isLive ? "Live" : "Transcript"}>{log}</Section>
      ) : (
        <Fold title="Transcript">{log}</Fold>
      )}
      {isOpen && run.view.status === "interrupted" && <CutOff />}
      {turn.answer && (
        <Section title="Answer">
          <Text text={turn.answer} />
        </Section>
      )}
      {!isOpen && !run.view.imported && (
        <Section title="Changes">
          {turn.undone.length > 0 && !turn.changedFiles ? (
            <p class="muted">Only the changes that were undone.</p>
          ) : (
            <Changes id={run.view.id} step={String(turn.turn)} version={turn.timeMs} />
          )}
        </Section>
      )}
    </>
  );
}

export function TurnsTab({ run, route }: { run: Run; route: Route }): VNode {
  const { id, turns: latest = 0, updatedAt } = run.view;
  const full = /^\d+$/.test(route.turn ?? "") ? Number(route.turn) : latest;
  const { value: turns, error, stale } = useCall("turns", { id, full }, updatedAt);
  const list = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [full, turns?.length]);
  if (!turns) return <Pending error={error} />;
  if (turns.length === 0) return <Empty>No turn has begun.</Empty>;
  const turn = turns.find((each) => each.turn === full);
  return (
    <div class="fill split">
      <nav class="card picker turns" aria-label="Turns" ref={list}>
        {turns.map((each) => (
          <a key={each.turn} href={hrefOf({ run: id, turn: String(each.turn) })} aria-current={each === turn}>
            <Mark status={statusOf(each, run)} />
            <strong>{nameOf(each)}</strong>
            <small>
              {dotted(
                each.turn === 0 ? "checks" : statusOf(each, run),
                each.undone.length > 0 && "undone",
                each.timeMs && duration(each.timeMs),
              )}
            </small>
          </a>
        ))}
      </nav>
      {turn ? (
        <article key={full} class="card panel" aria-label={nameOf(turn)} aria-busy={stale}>
          <header>
            <div class="titled">
              <h2>{nameOf(turn)}</h2>
              {turn.turn > 0 && <Badge status={statusOf(turn, run)} />}
            </div>
            <p class="muted">
              {dotted(turn.timeMs > 0 && duration(turn.timeMs), spent(turn.tokens, turn.cost, turn.estimated))}
            </p>
          </header>
          <Setbacks run={run} turn={turn} />
          {turn.turn > 0 && <Work run={run} turn={turn} />}
          {turn.checks && (
            <Section title="Checks">
              {turn.checks.map((check, index) => (
                <Check key={index} check={check} />
              ))}
            </Section>
          )}
          {turn.account.length > 0 && (
            <Fold title="Dogged's account">
              <Text text={turn.account.join("\n")} code />
            </Fold>
          )}
        </article>
      ) : (
        <Empty>{stale ? "Loading…" : `There is no turn ${full}.`}</Empty>
      )}
    </div>
  );
}
