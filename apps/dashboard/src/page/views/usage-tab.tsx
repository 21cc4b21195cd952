import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { hrefOf } from "../live/route.js";
import { clockTime, compact, dollars, dotted, duration, percent, whole } from "../model/format.js";
import { type Run, type Spend, stepName } from "../model/run.js";
import { Empty, Section, Some } from "../parts/basics.js";

interface ChartProps {
  readonly title: string;
  readonly run: Run;
  readonly field: "tokens" | "cost";
  format(value: number): string;
}

const WIDTH = 1000;

/** The running total. It rises when a step ends, which is when its usage is recorded. */
function Chart({ title, run: { view, spends }, field, format }: ChartProps): VNode | null {
  const [pointer, setPointer] = useState<number | undefined>(undefined);
  const start = Date.parse(view.createdAt);
  const span = Math.max(1, Date.parse(view.updatedAt) - start, (spends.at(-1)?.at ?? 0) - start);
  const sumUntil = (time: number): number => spends.reduce((sum, s) => (s.at <= time ? sum + s[field] : sum), 0);
  const total = sumUntil(Infinity);
  if (total === 0) return null;
  const heights = new Map<number, number>();
  let sum = 0;
  for (const spend of spends) {
    sum += spend[field];
    heights.set(Math.round(((spend.at - start) / span) * WIDTH), 100 - (100 * sum) / total);
  }
  const line = `M0 100${[...heights].map(([x, y]) => `H${x}V${y.toFixed(2)}`).join("")}H${WIDTH}`;
  const at = start + (pointer ?? 1) * span;
  return (
    <figure class={`card chart ${field === "cost" ? "good" : "busy"}`}>
      <figcaption>
        <h3>{title}</h3>
        <span class="muted">
          {format(sumUntil(at))} by {clockTime(at)}
        </span>
      </figcaption>
      <div class="scale" aria-hidden="true">
        {[1, 0.5, 0].map((share) => (
          <span key={share}>{format(total * share)}</span>
        ))}
      </div>
      <svg
        viewBox={`0 0 ${WIDTH} 100`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`${title}: ${format(total)} in ${duration(span)}`}
        onPointerLeave={() => setPointer(undefined)}
        onPointerMove={({ clientX, currentTarget }) => {
          const { left, width } = currentTarget.getBoundingClientRect();
          setPointer((clientX - left) / width);
        }}
      >
        <path class="grid" d={`M0 0H${WIDTH}M0 50H${WIDTH}M0 100H${WIDTH}`} />
        <path class="area" d={`${line}V100z`} />
        <path class="curve" d={line} />
        {pointer !== undefined && <path class="cursor" d={`M${pointer * WIDTH} 0V100`} />}
      </svg>
      <div class="ticks" aria-hidden="true">
        {[0, 0.5, 1].map((share) => (
          <span key={share}>{clockTime(start + share * span)}</span>
        ))}
      </div>
    </figure>
  );
}

export function UsageTab({ run }: { run: Run }): VNode {
  const { id, tokens, usage, calls, timeMs, limits } = run.view;
  const { maxTokens, maxCost, maxCalls, maxTimeMs } = limits;
  const largest = useMemo(() => run.spends.toSorted((a, b) => b.tokens - a.tokens), [run.spends]);
  const cached = usage.cacheRead + usage.cacheWrite;
  const kinds = `${compact(usage.input)} in, ${compact(usage.output)} out, ${compact(cached)} cached`;
  const tiles = [
    [
      "Tokens",
      whole(tokens),
      maxTokens && `of ${whole(maxTokens)}`,
      tokens && kinds,
      usage.partial && "and more that could not be seen",
    ],
    usage.cost === undefined
      ? ["Cost", "–", "not reported"]
      : ["Cost", dollars(usage.cost, usage.estimated), maxCost && `of ${dollars(maxCost)}`],
    ["Agent calls", whole(calls), maxCalls && `of ${whole(maxCalls)}`],
    ["Time at work", duration(timeMs), maxTimeMs && `of ${duration(maxTimeMs)}`],
  ];
  const row = ({ step, tokens, cost, estimated }: Spend, index: number): VNode => (
    <a key={index} class="step" href={hrefOf({ run: id, tab: "transcript", step })}>
      <span class="step-name">{stepName({ step }, run)}</span>
      <span class="track">
        <span class="busy" style={{ width: percent(tokens / (largest[0]?.tokens || 1)) }} />
      </span>
      <span class="muted">{dotted(compact(tokens), cost > 0 && dollars(cost, estimated))}</span>
    </a>
  );
  return (
    <>
      <div class="columns tiles">
        {tiles.map(([name, value, ...notes]) => (
          <div key={name} class="card tile">
            <h3>{name}</h3>
            <strong>{value}</strong>
            <span class="muted">{dotted(...notes)}</span>
          </div>
        ))}
      </div>
      <div class="columns">
        <Chart title="Tokens over time" run={run} field="tokens" format={compact} />
        <Chart title="Cost over time" run={run} field="cost" format={dollars} />
      </div>
      {largest.length === 0 ? (
        <Empty>No step has reported tokens or cost.</Empty>
      ) : (
        <Section title="By step">
          <div class="card spenders">
            <Some items={largest} first={10}>
              {row}
            </Some>
          </div>
        </Section>
      )}
    </>
  );
}
