// The helpers that shorten and format, for code that must load no module of Node's.
export { clip, clipTail } from "./clip.js";
export { formatDuration, parseDuration } from "./duration.js";
export { listed } from "./listed.js";
