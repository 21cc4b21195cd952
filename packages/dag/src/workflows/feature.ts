import { CHECK_ARGUMENT, VERIFY_NODE } from "./verify.js";

export const FEATURE: string = `name: feature
description: Explore, plan, review the design, implement, verify and review the code.
args:
  task:
    required: true
    description: What to build.
${CHECK_ARGUMENT}
nodes:
  explore:
    role: explorer
    prompt: |
      Someone is about to build this:

      {{ args.task }}

      Which code, tests and conventions do they need to know?

  plan:
    needs: [explore]
    role: planner
    prompt: |
      Plan this:

      {{ args.task }}

      What is known about the code:

      {{ nodes.explore.output }}

  # Its findings go to the implementer. Without allowFailure, they would stop the run here.
  design-review:
    needs: [plan]
    role: reviewer
    review: design
    allowFailure: true
    prompt: |
      Would this plan do the whole task, and fit the code? Nothing has been built yet.

      The task:

      {{ args.task }}

      The plan:

      {{ nodes.plan.output }}

  implement:
    needs: [design-review]
    role: implementer
    prompt: |
      Build this:

      {{ args.task }}

      The plan:

      {{ nodes.plan.output }}

      Its review, whose findings come before the plan:

      {{ nodes.design-review.output }}

${VERIFY_NODE}

  review:
    needs: [verify]
    role: reviewer
    review: code
    prompt: |
      Review the change that was made for this task. Its tests pass.

      {{ args.task }}

      The files that changed:

      {{ join(nodes.implement.changed, "\\n") }}

      What its author says:

      {{ nodes.implement.output }}
`;
