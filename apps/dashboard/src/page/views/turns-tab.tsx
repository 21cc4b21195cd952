import type { Turn } from "@dogged/sdk";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Changes } from "../change/changes.js";
import { useCall } from "../live/call.js";
import { hrefOf, type Route } from "../live/route.js";
import { useTranscript } from "../live/transcript.js";
import { dotted, duration, spent, words } from "../model/format.js";
import type { Run } from "../model/run.js";
import { isActive } from "../model/status.js";
import { Badge, Empty, Fold, Mark, Pending, Problem, Section, Text } from "../parts/basics.js";
import { Log } from "../parts/log.js";

const nameOf = ({ turn }: Turn): string => (turn === 0 ? "Before any work" : `Turn ${turn}`);

function statusOf({ outcome }: Turn, { view }: Run): string {
  if (outcome !== "open") return outcome;
  return isActive(view.status) ? "running" : "interrupted";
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

function Work({ run, turn }: { run: Run; turn: Turn }): VNode {
  const { entries, error } = useTranscript(run, `turn-${turn.turn}`);
  const prompt = entries.findLast(({ type }) => type === "prompt");
  // A later prompt stays in: it shows where the turn was tried again.
  const said = entries[0]?.type === "prompt" ? entries.slice(1) : entries;
  const log = said.length > 0 ? <Log entries={said} /> : <p class="muted">Nothing was said.</p>;
  const isOpen = turn.outcome === "open";
  return (
    <>
      <Problem error={error} />
      <Fold title="Prompt">
        <Text text={prompt?.text ?? "No prompt is on record."} code />
      </Fold>
      {isOpen ? <Section title="Live">{log}</Section> : <Fold title="Transcript">{log}</Fold>}
      {turn.answer && (
        <Section title="Answer">
          <Text text={turn.answer} />
        </Section>
      )}
      {!isOpen && !run.view.imported && (
        <Section title="Changes">
          <Changes id={run.view.id} step={String(turn.turn)} version={turn.timeMs} />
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
              {each.turn === 0 ? "checks" : dotted(statusOf(each, run), each.timeMs && duration(each.timeMs))}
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
