import { clip } from "./clip.js";

/** `text` with one space for each run of white space and none at its ends, clipped to `max`. */
export const oneLine = (text: string, max: number = Infinity): string => clip(text.replace(/\s+/g, " ").trim(), max);

/** The first line of `text` that is not blank, clipped to `max`. */
export const firstLine = (text: string, max: number = Infinity): string =>
  clip(text.trim().split("\n", 1)[0] ?? "", max);
