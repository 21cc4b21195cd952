/** One figure beside its baseline, both taken in the same run. */
export interface Measurement {
  readonly work: string;
  readonly ours: string;
  readonly baseline: string;
  readonly result: string;
  readonly target: string;
  readonly met: boolean;
}

/** The default export of a `*.bench.ts` file. `directory` is empty, and is removed afterwards. */
export type Benchmark = (directory: string) => Promise<Measurement[]>;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** Median milliseconds of each side. The sides take turns, so that a noisy machine slows both alike. `reset` is not timed. */
export async function compare(
  rounds: number,
  ours: () => Promise<unknown>,
  baseline: () => Promise<unknown>,
  reset?: () => Promise<unknown>,
): Promise<{ oursMs: number; baselineMs: number }> {
  const time = async (work: () => Promise<unknown>): Promise<number> => {
    const start = performance.now();
    await work();
    return performance.now() - start;
  };
  const oursMs: number[] = [];
  const baselineMs: number[] = [];
  for (let round = 0; round < rounds; round++) {
    await reset?.();
    baselineMs.push(await time(baseline));
    oursMs.push(await time(ours));
  }
  return { oursMs: median(oursMs), baselineMs: median(baselineMs) };
}

/** A measurement whose target is a multiple of its baseline's time. */
export function timesBaseline(
  work: string,
  baseline: string,
  most: number,
  { oursMs, baselineMs }: { oursMs: number; baselineMs: number },
): Measurement {
  return {
    work,
    ours: `${oursMs.toFixed(0)} ms`,
    baseline: `${baselineMs.toFixed(0)} ms (${baseline})`,
    result: `${(oursMs / baselineMs).toFixed(2)}×`,
    target: `≤ ${most}×`,
    met: oursMs <= most * baselineMs,
  };
}
