export { combined, readChanges, runChanges, type StepChange } from "./changes.js";
export { type Rewind, type Rewound, rewindFiles, rewindRun, rewoundSchema } from "./rewind.js";
export { type ShownPatch, shownPatch } from "./shown-patch.js";
