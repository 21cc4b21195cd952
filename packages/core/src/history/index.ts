export { combined, readChanges, runChanges, type StepChange } from "./changes.js";
export { type Rewound, rewindFiles, rewoundSchema } from "./rewind.js";
export { type ShownFile, shownFile, visibleLine } from "./shown-file.js";
export { type ShownPatch, shownPatch } from "./shown-patch.js";
