import { clip, plainText } from "@dogged/text";
import { describeFinding, type Finding } from "@dogged/verifier/schema";
import { counted } from "./rendering.js";

const LONGEST_LINE = 500;

/** Such as `succeeded with 2 concerns`, so that such a run never reads as a plain success. */
export function statusText({ status, concerns }: { status: string; concerns: readonly Finding[] }): string {
  return concerns.length > 0 ? `${status} with ${counted(concerns.length, "concern")}` : status;
}

/** One bounded line of plain text for each of the first concerns, and one that counts the rest. */
export function concernLines(concerns: readonly Finding[], most: number = 10): string[] {
  const lines = concerns.slice(0, most).map((concern) => plainText(describeFinding(concern)).replace(/\s+/g, " "));
  const rest = concerns.length > most ? [`and ${concerns.length - most} more, which the report lists`] : [];
  return [...lines.map((line) => clip(line.trim(), LONGEST_LINE)), ...rest];
}
