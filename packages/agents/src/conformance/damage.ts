import { tryParseJson } from "@dogged/system";

const ODD_VALUES = [null, "", -1, 1e308, 0.5, true, [], {}, [null], "__proto__", "\u001b[2J\u0000\ud800"];

/** Makes damaged copies of output. The same seed gives the same copies. */
export function damager(seed: number): (lines: readonly string[]) => string[] {
  let state = seed;
  const below = (limit: number): number => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const odd = (): unknown => ODD_VALUES[below(ODD_VALUES.length)];

  function withOddValues(line: string): string {
    if (tryParseJson(line) === undefined) return String(odd());
    return JSON.stringify(JSON.parse(line, (_, value) => (below(12) === 0 ? odd() : value)));
  }

  return (lines) =>
    lines.flatMap((line) => {
      const roll = below(10);
      if (roll === 0) return [];
      if (roll === 1) return [line.slice(0, below(line.length))];
      if (roll === 2) return [line, lines[below(lines.length)] ?? ""];
      return [roll <= 5 ? withOddValues(line) : line];
    });
}
