import { DoggedError } from "@dogged/errors";
import { systemClock } from "@dogged/system";

type Falsy = false | undefined | null | "" | 0;

/** Polls until `probe` gives a truthy value, and returns it. The time limit only turns a hang into a failure. */
export async function until<T>(probe: () => T | Falsy | Promise<T | Falsy>, limitMs: number = 240_000): Promise<T> {
  const deadline = systemClock.now() + limitMs;
  for (let delay = 2; ; delay = Math.min(delay * 2, 50)) {
    const value = await probe();
    if (value) return value;
    if (systemClock.now() > deadline) {
      throw new DoggedError("condition-not-met", `Still false after ${limitMs} ms: ${probe}`, {
        hint: "Check what the test was waiting for.",
      });
    }
    await systemClock.sleep(delay);
  }
}
