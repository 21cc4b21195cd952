export const REVIEW: string = `name: review
description: Review a change for correctness, security and tests, side by side, and give one verdict.
args:
  base:
    default: HEAD
    description: The commit to compare the files with.
  task:
    description: What the change is meant to do.
output: "{{ nodes.verdict.output }}"
nodes:
  diff:
    env: { BASE: "{{ args.base }}" }
    writes: []
    run: |
      git diff --stat --end-of-options "$BASE" -- || exit
      git ls-files --others --exclude-standard | sed 's/^/new file: /' | head -n 200
      git diff --no-color --no-ext-diff --end-of-options "$BASE" -- | head -n 3000

  correctness: &reviewer
    needs: [diff]
    if: nodes.diff.output
    role: reviewer
    prompt: |
      Review this change for wrong behaviour. {{ args.task }}

      {{ nodes.diff.output }}

  security:
    <<: *reviewer
    role: security-reviewer
    prompt: |
      Review this change for vulnerabilities. {{ args.task }}

      {{ nodes.diff.output }}

  tests:
    <<: *reviewer
    prompt: |
      Which behaviour of this change has no test that could fail? {{ args.task }}

      {{ nodes.diff.output }}

  verdict:
    needs: [correctness, security, tests]
    if: nodes.diff.output
    role: reviewer
    review: code
    prompt: |
      Three reviewers have read one change. Check each finding against the code, drop those that are wrong or
      repeated, and give one verdict.

      On correctness:

      {{ nodes.correctness.output }}

      On security:

      {{ nodes.security.output }}

      On tests:

      {{ nodes.tests.output }}
`;
