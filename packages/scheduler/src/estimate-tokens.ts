/** Tokens per UTF-16 unit. */
function weightOf(unit: number): number {
  if (unit < 0x80) {
    const lowerCase = unit >= 0x61 && unit <= 0x7a;
    return lowerCase || unit === 0x20 ? 0.25 : 0.75;
  }
  // An accent also splits the word around it; Greek, Cyrillic, Hebrew and Arabic letters do not.
  if (unit >= 0x370 && unit < 0x700) return 1.25;
  return 2;
}

/**
 * A cautious guess at how many tokens a language model sees in `text`, for reserving a budget.
 * Four characters to a token holds only for English words; everything else is weighted more.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (let index = 0; index < text.length; index++) tokens += weightOf(text.charCodeAt(index));
  return Math.ceil(tokens);
}
