export const RESEARCH: string = `name: research
description: Split a question about the code, look into the parts side by side, and answer it.
args:
  task:
    required: true
    description: The question.
output: "{{ nodes.answer.output }}"
nodes:
  split:
    role: explorer
    prompt: |
      Split this question into at most five that can be looked into separately. Do not answer them.
      Write one on each line, and nothing else.

      {{ args.task }}

  findings:
    needs: [split]
    each: nodes.split.output
    max: 20
    do:
      role: explorer
      prompt: |
        {{ item }}

        This is one part of a larger question: {{ args.task }}

  answer:
    needs: [findings]
    role: explorer
    prompt: |
      Answer this question from the findings below. Where they disagree, read the code.

      {{ args.task }}

      {{ join(nodes.findings.output, "\\n\\n---\\n\\n") }}
`;
