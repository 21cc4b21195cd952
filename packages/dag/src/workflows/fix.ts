import { CHECK_ARGUMENT, VERIFY_NODE } from "./verify.js";

export const FIX: string = `name: fix
description: Find the cause of a fault, fix it, and run the tests.
args:
  task:
    required: true
    description: What is wrong.
${CHECK_ARGUMENT}
nodes:
  plan:
    role: planner
    prompt: |
      Find the cause of this fault, and plan the smallest fix, with a test that fails without it.

      {{ args.task }}

  implement:
    needs: [plan]
    role: implementer
    prompt: |
      Fix this fault:

      {{ args.task }}

      Follow this plan, unless the code shows it to be wrong:

      {{ nodes.plan.output }}

${VERIFY_NODE}
`;
