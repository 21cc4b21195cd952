// Tokenizers are trained mostly on English, so near an accent the plain letters are dearer too.
const REACH_OF_AN_ACCENT = 60;

function isAccent(unit: number): boolean {
  return (unit >= 0xc0 && unit < 0x370) || (unit >= 0x1e00 && unit < 0x1f00);
}

/** Eighths of a token for one UTF-16 unit. */
function weightOf(unit: number, nearAccent: boolean): number {
  if (unit === 0x20 || (unit >= 0x61 && unit <= 0x7a)) return nearAccent ? 3 : 2;
  if (unit < 0x80) return 6;
  const greekToArabic = unit >= 0x370 && unit < 0x700;
  return greekToArabic ? 10 : 16;
}

/**
 * A cautious guess at how many tokens a language model sees in `text`, for reserving a budget.
 * Four characters to a token holds only for English words; everything else is weighted more.
 */
export function estimateTokens(text: string): number {
  let eighths = 0;
  let reach = 0;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    if (isAccent(unit)) reach = index + REACH_OF_AN_ACCENT;
    eighths += weightOf(unit, index < reach);
  }
  return Math.ceil(eighths / 8);
}
