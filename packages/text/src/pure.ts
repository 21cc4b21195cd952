// The helpers that shorten and format, for code that must load no module of Node's.
export { clip, clipTail } from "./clip.js";
export { formatDuration, parseDuration } from "./duration.js";
export { escapeRegExp } from "./escape-regexp.js";
export { firstLine, oneLine } from "./lines.js";
export { listed } from "./listed.js";
