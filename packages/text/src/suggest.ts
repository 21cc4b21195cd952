/** Insertions, deletions, substitutions and swaps of neighbours. */
function distance(a: string, b: string): number {
  let older: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, index) => index);
  const at = (row: number[], index: number): number => row[index] ?? Number.POSITIVE_INFINITY;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(older, j - 2) + 1 : Number.POSITIVE_INFINITY;
      const substitution = at(previous, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      row.push(Math.min(at(previous, j) + 1, at(row, j - 1) + 1, substitution, swap));
    }
    [older, previous] = [previous, row];
  }
  return at(previous, b.length);
}

const LONGEST_WORD = 200;

function fold(word: string): string {
  return word.toLowerCase().replace(/[-_ ]/g, "");
}

/** The candidate that `word` most likely misspells or abbreviates; `undefined` if none is close. */
export function suggest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = fold(word);
  if (typed === "" || typed.length > LONGEST_WORD) return undefined;
  const allowed = Math.min(3, Math.floor((typed.length + 1) / 3));
  let best: string | undefined;
  let bestScore = allowed + 1;
  for (const candidate of candidates) {
    const known = fold(candidate);
    let score = Math.abs(known.length - typed.length) <= allowed ? distance(typed, known) : bestScore;
    if (typed.length >= 3 && known.startsWith(typed)) score = Math.min(score, allowed + 0.5);
    if (score < bestScore) [best, bestScore] = [candidate, score];
  }
  return best;
}
