export { advanceStep } from "./advance-step.js";
export * from "./commit-or-mend.js";
export * from "./commit-work.js";
export * from "./describe-work.js";
export * from "./goal-on-work.js";
export { type Moved, moveOntoStep, setAside } from "./move-onto-step.js";
export * from "./outside-step.js";
export * from "./plan.js";
export * from "./worktrees.js";
