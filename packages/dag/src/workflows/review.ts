export const REVIEW: string = `name: review
description: Review a change for correctness, security and tests, side by side, and give one verdict.
args:
  base:
    description: The branch or commit that the change began from. By default, the main branch.
  task:
    description: What the change is meant to do.
output: "{{ nodes.verdict.output }}{{ nodes.nothing.output }}"
nodes:
  # Where the work left the base, so that what the base has gained since is no part of the change.
  base:
    env: { BASE: "{{ args.base }}" }
    writes: []
    run: |
      git rev-parse --git-dir >/dev/null || exit
      if [ -n "$BASE" ]; then
        git merge-base --end-of-options "$BASE" HEAD && exit
        echo "$BASE is no commit that shares history with HEAD. In a shallow clone, fetch more of it." >&2
        exit 1
      fi
      git rev-parse --quiet --verify HEAD >/dev/null || exec git hash-object -t tree /dev/null
      branch=$(git branch --show-current)
      case $branch in
        main | master | trunk | develop) names="origin/$branch" ;;
        *) names="origin/HEAD origin/main origin/master origin/develop main master trunk develop" ;;
      esac
      set --
      for name in $names; do
        if git rev-parse --quiet --verify "$name" >/dev/null; then set -- "$@" "$name"; fi
      done
      [ $# -gt 0 ] && git merge-base HEAD "$@" || git rev-parse HEAD

  diff:
    needs: [base]
    env: { BASE: "{{ nodes.base.output }}" }
    writes: []
    run: |
      git diff --stat "$BASE" -- || exit
      git ls-files --others --exclude-standard --exclude=/.dogged | sed -n '1,200s/^/new file: /p'
      git diff --no-color --no-ext-diff "$BASE" -- | sed -n "1,3000p; 3001s/.*/The rest is in: git diff $BASE/p"

  nothing:
    needs: [diff]
    if: not nodes.diff.output
    env: { BASE: "{{ nodes.base.output }}" }
    writes: []
    run: |
      echo "There is nothing to review: no file differs from $(git rev-parse --short "$BASE"). For earlier work, add --arg base=COMMIT."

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
