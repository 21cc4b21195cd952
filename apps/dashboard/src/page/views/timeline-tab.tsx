import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { hrefOf } from "../live/route.js";
import { useNow, useViewport } from "../live/viewport.js";
import { clockTime, counted, dotted, duration, percent } from "../model/format.js";
import { isChore, type Run, stepName } from "../model/run.js";
import { isActive, toneOf } from "../model/status.js";
import { Empty, Mark, Search } from "../parts/basics.js";

const ROW = 32;
/** Rows beyond those in sight, so that Tab always has a next one to go to. */
const SPARE = 8;

export function TimelineTab({ run }: { run: Run }): VNode {
  const { id, status, updatedAt, workedUntil = updatedAt } = run.view;
  const [chores, setChores] = useState(false);
  const [search, setSearch] = useState("");
  const ref = useRef<HTMLDivElement>(null);
  const port = useViewport(ref);
  const live = isActive(status);
  const now = useNow(live ? 500 : undefined);
  const steps = useMemo(
    () =>
      [...run.steps.values()].filter(
        (step) => (chores || !isChore(step.step)) && stepName(step, run).toLowerCase().includes(search),
      ),
    [run.steps, chores, search],
  );
  const openUntil = live ? now : Date.parse(workedUntil);
  const start = steps[0]?.startedAt ?? openUntil;
  const span = steps.reduce((most, { endedAt = openUntil }) => Math.max(most, endedAt - start), 1);
  const first = Math.max(0, Math.floor(port.y / ROW) - SPARE);
  const shown = steps.slice(first, first + Math.ceil(port.height / ROW) + 2 * SPARE);
  return (
    <div class="card fill timeline">
      <div class="toolbar">
        <span class="muted">
          {dotted(counted(steps.length, "step"), steps.length > 0 && `from ${clockTime(start)}`)}
        </span>
        <label class="choice">
          <input type="checkbox" checked={chores} onChange={() => setChores(!chores)} /> Housekeeping
        </label>
        <Search label="Filter steps" search={setSearch} />
      </div>
      <div class="step axis" aria-hidden="true">
        <span />
        <span class="ticks">
          {steps.length > 0 && [0, 0.5, 1].map((share) => <span key={share}>{share && duration(share * span)}</span>)}
        </span>
      </div>
      <div class="scroll" ref={ref}>
        {steps.length === 0 && <Empty>No steps to show.</Empty>}
        <div style={`height:${steps.length * ROW}px;padding-top:${first * ROW}px`}>
          {shown.map((step) => {
            const { attempt, startedAt, endedAt = openUntil, status: ending = live ? "running" : "interrupted" } = step;
            const bar = { left: percent((startedAt - start) / span), width: percent((endedAt - startedAt) / span) };
            return (
              <a
                key={`${attempt} ${step.step}`}
                class="step"
                href={hrefOf({ run: id, tab: "transcript", step: step.step })}
                title={`${step.step}: ${clockTime(startedAt)} to ${clockTime(endedAt)}`}
              >
                <span class="step-name">
                  <Mark status={ending} />{" "}
                  {dotted(
                    stepName(step, run),
                    attempt > 1 && `attempt ${attempt}`,
                    ending === "interrupted" && ending,
                    step.resumed && "with an interruption",
                  )}
                </span>
                <span class="track">
                  <span class={toneOf(ending)} style={bar} />
                </span>
                <span class="muted">{duration(endedAt - startedAt)}</span>
              </a>
            );
          })}
        </div>
      </div>
    </div>
  );
}
