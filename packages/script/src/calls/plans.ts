import type { PlanName, PlanStep } from "../types.js";

type Outline = readonly (readonly [description: string, role: string, instruction: string])[];

const EXPLORE = [
  "Explore",
  "explorer",
  "Find the code, tests and conventions that this task touches. Name the files.",
] as const;
const REVIEW = [
  "Review",
  "reviewer",
  "Review the uncommitted changes against this task. Report defects, worst first.",
] as const;

const PLANS: Readonly<Record<PlanName, Outline>> = {
  fix: [
    ["Diagnose", "explorer", "Find the cause of this fault. Name the file and line, and say how to reproduce it."],
    ["Fix", "implementer", "Fix this fault at its cause, and add a test that fails without the fix."],
    REVIEW,
  ],
  feature: [
    EXPLORE,
    ["Plan", "planner", "Write a plan for this task: its steps, the files each changes, and how each is tested."],
    ["Implement", "implementer", "Carry out this task, and show that it works."],
    ["Test", "tester", "Test the change made for this task, edge cases included. Add the tests that are missing."],
    REVIEW,
  ],
  review: [
    ["Review", "reviewer", "Review this for correctness, tests and clarity. Report defects, worst first."],
    ["Security review", "security-reviewer", "Review this for vulnerabilities. Say how each could be exploited."],
  ],
  research: [
    ["Research", "explorer", "Gather what the project shows about this question. Cite files and lines."],
    [
      "Conclude",
      "planner",
      "Answer this question. Keep what is known apart from what is guessed, and recommend a course.",
    ],
  ],
};

export const PLAN_NAMES = Object.keys(PLANS) as [PlanName, ...PlanName[]];

export function renderPlan(name: PlanName, task: string): PlanStep[] {
  return PLANS[name].map(([description, role, instruction]) => ({
    description,
    role,
    prompt: `${instruction}\n\n${task}`,
  }));
}
