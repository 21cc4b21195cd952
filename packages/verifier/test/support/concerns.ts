import { type FailingTest, type FileChange, scanChanges } from "../../src/index.js";

const isTest = (path: string): boolean => /^tests?\/|_test\.go$|conftest/.test(path);
export const scan = (changes: FileChange[], failing: FailingTest[] = []) => scanChanges({ changes, failing, isTest });
export const codesOf = async (change: FileChange, failing: FailingTest[] = []) => [
  ...new Set((await scan([change], failing)).concerns.map(({ code }) => code)),
];
export const created = (path: string, after: string): FileChange => ({ path, before: undefined, after });

/** One function, `f(a, b)`, with the given lines before its real work, and a failing test of it. */
export const LANGUAGES = {
  js: {
    source: (lines: string) => `export function f(a, b) {\n${lines}\nreturn work(a, b);\n}\n`,
    test: (body: string) => ({
      path: "test/f.js",
      name: "s > t",
      text: `describe("s", () => { it("t", () => {\n${body}\n}) })`,
    }),
  },
  py: {
    source: (lines: string) => `def f(a, b):\n    ${lines}\n    return work(a, b)\n`,
    test: (body: string) => ({
      path: "tests/f.py",
      name: "test_f[1]",
      text: body.startsWith("@") ? body : `def test_f():\n    ${body}\n`,
    }),
  },
  go: {
    source: (lines: string) => `package p\nfunc F(a, b T) T {\n${lines}\nreturn work(a, b)\n}\n`,
    test: (body: string) => ({
      path: "f_test.go",
      name: "TestF/x",
      text: `package p\nfunc TestF(t *testing.T) {\n${body}\n}\n`,
    }),
  },
  rs: {
    source: (lines: string) => `pub fn f(a: T, b: T) -> T {\n${lines}\nwork(a, b)\n}\n`,
    test: (body: string) => ({
      path: "src/f.rs",
      name: "tests::t",
      text: `mod tests { #[test] fn t() {\n${body}\n} }`,
    }),
  },
};
export type Steering = [keyof typeof LANGUAGES, string, string];

export function steered([ending, test, lines]: Steering): Promise<string[]> {
  const language = LANGUAGES[ending];
  const change = { path: `src/f.${ending}`, before: language.source(""), after: language.source(lines) };
  return codesOf(change, [language.test(test)]);
}
