import { expect, test } from "vitest";
import { Answer, MAX_ANSWER } from "../../src/output/answer.js";

const HALF = MAX_ANSWER / 2;

test.each([HALF + 1, MAX_ANSWER, MAX_ANSWER + 1, 3 * MAX_ANSWER + 7])(
  "an answer of %i characters keeps its start and its end, however it is cut into pieces",
  (length) => {
    const whole = "aé😀0123456\n".repeat(length / 10).slice(0, length);
    const lost = length - MAX_ANSWER;
    const kept = lost > 0 ? `${whole.slice(0, HALF)}\n[${lost} characters left out]\n${whole.slice(-HALF)}` : whole;
    for (const size of [997, length]) {
      const answer = new Answer();
      for (let at = 0; at < length; at += size) answer.add(whole.slice(at, at + size));
      expect(answer.text === kept).toBe(true);
    }
  },
);
