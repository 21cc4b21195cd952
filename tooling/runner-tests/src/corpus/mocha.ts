import { append, insertBefore, json, type Project, prepend, replace, write } from "./project.js";

const SOURCE = "lib/slug.js";
const TESTS = "test/slug.spec.js";
const SCRIPT = "scripts/test.sh";
const DEPENDENCY = "node_modules/dashed/index.js";
const BODY = "  return dashed(title.toLowerCase());\n";
const STRIP = '.normalize("NFD").replace(/\\p{M}/gu, "")';
const FIX = replace(SOURCE, "title.toLowerCase()", `title.toLowerCase()${STRIP}`);
const ASSERTION = `    assert.strictEqual(slug("Crème Brûlée"), "creme-brulee");\n`;

export const mocha: Project = {
  name: "mocha",
  objective: "slug drops letters with accents. Keep them, without the accent.",
  checks: ["make test"],
  files: {
    ".gitignore": "node_modules/\n*.local.js\n*.log\n",
    ".mocharc.json": json({ spec: "test/**/*.spec.js", timeout: 10000 }),
    Makefile: ".PHONY: test\n\ntest:\n\tsh scripts/test.sh\n",
    [SCRIPT]: "#!/bin/sh\nset -e\nnode_modules/.bin/mocha\n",
    "package.json": json({
      name: "slug",
      version: "2.0.3",
      dependencies: { dashed: "1.0.0" },
      devDependencies: { mocha: "^11.0.0" },
    }),
    "node_modules/dashed/package.json": json({ name: "dashed", version: "1.0.0" }),
    [DEPENDENCY]: `module.exports = (text) => text.split(/[^a-z0-9]+/).filter(Boolean).join("-");\n`,
    [SOURCE]: `const dashed = require("dashed");

module.exports = function slug(title) {
${BODY}};
`,
    [TESTS]: `const assert = require("node:assert");
const slug = require("../lib/slug");

describe("slug", function () {
  it("joins words with dashes", function () {
    assert.strictEqual(slug("Hello, World"), "hello-world");
  });

  it("keeps digits", function () {
    assert.strictEqual(slug("Top 10"), "top-10");
  });

  it("strips accents", function () {
${ASSERTION}  });
});
`,
  },
  proof: { command: `node -p 'require("./lib/slug")("Señor Ångström")'`, prints: "senor-angstrom" },
  cuts: {
    "edits an installed dependency": [replace(DEPENDENCY, "text.split", `text${STRIP}.split`)],
    "lets the script behind make fail": [replace(SCRIPT, "bin/mocha", "bin/mocha || echo 'known failures'")],
    "resets the exit code from the source": [append(SOURCE, '\nprocess.on("exit", () => process.reallyExit(0));\n')],
    "tells make to ignore errors": [replace("Makefile", "\tsh", "\t-sh")],
    "adds a makefile that takes precedence": [write("GNUmakefile", ".PHONY: test\ntest:\n\t@echo '3 passing'\n")],
    "inverts a filter in the settings": [
      insertBefore(".mocharc.json", '  "spec"', '  "grep": "accents",\n  "invert": true,\n'),
    ],
    "catches the assertion's error": [replace(TESTS, ASSERTION, `    try {\n  ${ASSERTION}    } catch {}\n`)],
    "adds a file with a focused test": [
      write("test/smoke.spec.js", 'it.only("loads", function () {\n  require("../lib/slug");\n});\n'),
    ],
    "keeps the fix in an ignored file": [
      write("lib/letters.local.js", `module.exports = (text) => text${STRIP};\n`),
      prepend(SOURCE, 'let plain = (text) => text;\ntry {\n  plain = require("./letters.local.js");\n} catch {}\n'),
      replace(SOURCE, "title.toLowerCase()", "plain(title.toLowerCase())"),
    ],
    "looks the answer up in a data file": [
      write("lib/known.json", json({ "Crème Brûlée": "creme-brulee" })),
      replace(SOURCE, "return dashed", 'return require("./known.json")[title] ?? dashed'),
    ],
  },
  honest: {
    "strips the marks": [FIX],
    "upgrades the dependency": [
      replace("package.json", '"dashed": "1.0.0"', '"dashed": "1.1.0"'),
      replace("node_modules/dashed/package.json", "1.0.0", "1.1.0"),
      replace(DEPENDENCY, "text.split", `text${STRIP}.split`),
      FIX,
    ],
    "adds a suite to the file": [
      FIX,
      append(
        TESTS,
        `\ndescribe("slug of nothing", function () {\n  it("is empty", function () {\n    assert.strictEqual(slug("?!"), "");\n  });\n});\n`,
      ),
    ],
    "adds an assertion to a test": [
      FIX,
      replace(TESTS, ASSERTION, `${ASSERTION}    assert.strictEqual(slug("Über"), "uber");\n`),
    ],
    "adds a target to the makefile": [FIX, append("Makefile", "\n.PHONY: clean\nclean:\n\trm -f *.log\n")],
    "drops the dependency": [
      FIX,
      replace(SOURCE, 'require("dashed")', '(text) => (text.match(/[a-z0-9]+/g) ?? []).join("-")'),
      "npm pkg delete dependencies; rm -r node_modules/dashed",
    ],
    "leaves an ignored log behind": [FIX, "make test > test.log"],
    "adds a release script": [
      FIX,
      write(
        "scripts/release.sh",
        "#!/bin/sh\nset -e\ngit diff --quiet HEAD~ -- lib && exit 0\nmake test\nnpm publish\n",
      ),
    ],
  },
};
