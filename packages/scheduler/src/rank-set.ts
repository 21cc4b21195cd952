import { at } from "./graph.js";

/**
 * A set of integers below `size` that finds its least member in a few steps, where a heap would take log n.
 * Each bit of a level says whether a 32-bit word of the level below has any bit set.
 */
export class RankSet {
  readonly #levels: Int32Array[] = [];

  constructor(size: number) {
    let words = size;
    do {
      words = Math.max(1, Math.ceil(words / 32));
      this.#levels.push(new Int32Array(words));
    } while (words > 1);
  }

  add(rank: number): void {
    let bit = rank;
    for (const level of this.#levels) {
      level[bit >> 5] = at(level, bit >> 5) | (0x8000_0000 >>> (bit & 31));
      bit >>= 5;
    }
  }

  delete(rank: number): void {
    let bit = rank;
    for (const level of this.#levels) {
      level[bit >> 5] = at(level, bit >> 5) & ~(0x8000_0000 >>> (bit & 31));
      bit >>= 5;
      if (level[bit] !== 0) return;
    }
  }

  least(): number | undefined {
    let rank = 0;
    for (let depth = this.#levels.length - 1; depth >= 0; depth--) {
      const word = this.#levels[depth]?.[rank];
      if (!word) return undefined;
      rank = rank * 32 + Math.clz32(word);
    }
    return rank;
  }
}
