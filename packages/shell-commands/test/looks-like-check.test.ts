import { expect, it } from "vitest";
import { looksLikeCheck } from "../src/index.js";

it.each([
  ...["npm test", "npm run -s lint", "pnpm --filter app test:unit", "yarn vitest run", "make -C app check lint"],
  ...["npx tsc --noEmit", "CI=1 npx jest", "node --test", "python3 -m pytest -q", "uv run mypy .", "go test ./..."],
  ...["cargo fmt --all --check", "node test/add.test.js", "python test_sum.py", "./scripts/run-tests.sh"],
  ...["cd app && cargo test 2>&1 | tail -5", "sh -c 'npm test; npm run lint'", "test -f out.txt", "./gradlew test"],
])("takes %j for a check", (command) => expect(looksLikeCheck(command)).toBe(true));

it.each([
  ...[
    "",
    "echo ok",
    "make",
    "make test deploy",
    "npm run build",
    "npm run lint:fix",
    "npm install test",
    "npm publish",
  ],
  ...["eslint --fix .", "jest -u", "npm test -- -u", "prettier --write .", "cargo fmt", "node latest.js"],
  ...["npm test && git push", "echo x >> runs; npm test", "npm test $(./deploy)", "node scripts/seed-test-db.js"],
  ...["sed -i s/a/b/ x; npm test", "echo x > a.js; npm test", "npm test 'open", '"$CHECK"', "node deploy.js test"],
])("does not take %j for a check", (command) => expect(looksLikeCheck(command)).toBe(false));
