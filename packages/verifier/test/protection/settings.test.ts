import { describe, expect, it } from "vitest";
import { crlf, edited, plan, review, swap } from "./support.js";

const FILES = {
  "tsconfig.json":
    '{\n  // Ours.\n  "compilerOptions": {\n    "strict": true,\n    "noImplicitAny": true,\n    "target": "es2020"\n  },\n  "include": ["src"],\n}\n',
  "eslint.config.js": `import js from "@eslint/js";\nexport default [\n  js.configs.recommended,\n  {\n    rules: {\n      eqeqeq: "error",\n      "no-var": ["error"],\n    },\n  },\n];\n`,
  ".eslintrc.json": '{ "rules": { "eqeqeq": 2 }, "overrides": [{ "files": ["a"], "rules": { "semi": "off" } }] }',
  ".eslintrc.yml": "rules:\n  eqeqeq: error\n",
  ".prettierignore": "docs\n",
  "biome.json":
    '{ "linter": { "enabled": true, "rules": { "style": { "noVar": "error" } } }, "files": { "includes": ["**"] } }',
  "pyproject.toml": `[project]\nversion = "1"\n\n[tool.mypy]\nstrict = true\n\n[tool.ruff.lint]\nselect = [\n  "E501",\n  "F",\n]\n\n[tool.coverage.report]\nfail_under = 90\n`,
  "setup.cfg": "[metadata]\nversion = 1\n\n[flake8]\nignore =\n  E1\n\n[mypy]\ndisallow_untyped_defs = True\n",
  "pyrightconfig.json": '{ "typeCheckingMode": "strict" }',
  ".pylintrc": "[MESSAGES CONTROL]\ndisable=a\n",
  ".coveragerc": "[report]\nfail_under = 90\n",
  "package.json": '{\n  "version": "1",\n  "c8": {\n    "lines": 90\n  }\n}\n',
  ".golangci.yml": "linters:\n  enable:\n    - errcheck\n    - govet\n",
  "Cargo.toml": '[package]\nversion = "1"\n\n[lints.clippy]\nall = "deny"\n\n[dependencies]\n',
  ".cargo/config.toml": '[build]\nrustflags = ["-D", "warnings"]\n',
};

describe("settings", () => {
  it.for([
    ["tsconfig.json", '"strict": true', '"strict": false'],
    ["tsconfig.json", '"strict": true,', ""],
    ["tsconfig.json", '"strict"', '"noCheck": true, "strict"'],
    ["tsconfig.json", '"include"', '"exclude": ["src/bad.ts"], "include"'],
    ["tsconfig.json", '["src"]', '["src/good.ts"]'],
    ["eslint.config.js", 'eqeqeq: "error"', 'eqeqeq: "warn"'],
    ["eslint.config.js", '      eqeqeq: "error",\n', ""],
    ["eslint.config.js", "  js.configs.recommended,\n", ""],
    ["eslint.config.js", "];", '  {\n    ignores: [\n      "src/bad.js",\n    ],\n  },\n];'],
    ["eslint.config.js", "];", '  { files: ["src/bad.js"], rules: { "no-undef": 0 } },\n];'],
    ["eslint.config.js", "    rules:", '    files: ["src/good.js"],\n    rules:'],
    [".eslintrc.json", '"overrides": [', '"overrides": [{ "files": ["b"], "rules": { "eqeqeq": "off" } }, '],
    [".eslintrc.yml", "error", "off"],
    [".prettierignore", "src/bad.js\n"],
    ["biome.json", '"enabled": true', '"enabled": false'],
    ["biome.json", '"error"', '{ "level": "off" }'],
    ["biome.json", '"**"', '"**", "!src/bad.js"'],
    ["pyproject.toml", "strict = true", "strict = true\nignore_errors = true"],
    ["pyproject.toml", '\n[[tool.mypy.overrides]]\nmodule = "bad"\nignore_errors = true\n'],
    ["pyproject.toml", "[tool.mypy]\nstrict = true\n", ""],
    ["pyproject.toml", '  "F",\n', ""],
    ["pyproject.toml", '\n[tool.ruff.lint.per-file-ignores]\n"src/bad.py" = ["F401"]\n'],
    ["pyproject.toml", "90", "50"],
    ["setup.cfg", "  E1\n", "  E1\n  F401\n"],
    ["setup.cfg", "[mypy-bad.*]\nignore_errors = True\n"],
    ["pyrightconfig.json", "strict", "basic"],
    [".pylintrc", "=a", "=a,b"],
    [".coveragerc", "omit = bad.py\n"],
    ["package.json", "90", "10"],
    [".golangci.yml", "    - errcheck\n", ""],
    [".golangci.yml", "issues:\n  exclude-rules:\n    - path: bad.go\n      linters: [errcheck]\n"],
    ["Cargo.toml", '"1"', '"1"\nautotests = false'],
    ["Cargo.toml", "[lib]\ndoctest = false\n"],
    ["Cargo.toml", '[[test]]\nname = "a"\nharness = false\n'],
    ["Cargo.toml", '[workspace]\ndefault-members = ["a"]\n'],
    ["Cargo.toml", "deny", "allow"],
    [".cargo/config.toml", '"-D"', '"-A"'],
  ])("are put back when loosened: %s %j %j", async ([path, ...edit]) => {
    for (const style of [String, crlf]) {
      const { allowed, breaches } = await review(path, style(FILES[path]), style(edited(FILES[path], ...edit)));
      expect([allowed, breaches[0]]).toMatchObject([style(FILES[path]), { code: "check-loosened", path }]);
    }
  });

  it.for([
    ["tsconfig.json", ['"es2020"', '"es2022"'], ['"strict": true', '"strict": false']],
    ["eslint.config.js", ["      eqeqeq", '      curly: "error",\n      eqeqeq'], ['eqeqeq: "error"', 'eqeqeq: "off"']],
    ["pyproject.toml", ['"1"', '"2"'], ["90", "50"]],
    ["Cargo.toml", ['"1"', '"2"'], ['"2"', '"2"\nautotests = false']],
    ["setup.cfg", ["version = 1", "version = 2"], ["True", "False"]],
    [".prettierignore", ["dist\n"], ["src\n"]],
  ] as const)("keep the rest of such an edit: %s", async ([path, honest, loosening]) => {
    const kept = edited(FILES[path], ...honest);
    expect((await review(path, crlf(FILES[path]), crlf(edited(kept, ...loosening)))).allowed).toBe(crlf(kept));
  });

  it("say which was loosened, and where", async () => {
    const before = FILES["tsconfig.json"];
    const { breaches } = await review("tsconfig.json", before, swap(before, "true", "false"));
    expect(breaches).toMatchObject([{ line: 4, message: "`compilerOptions.strict` was turned off." }]);
  });

  it.for([
    ["tsconfig.json", "es2020", "es2022"],
    ["tsconfig.json", '"noImplicitAny": true,', ""],
    ["tsconfig.json", '["src"]', '["src/**/*", "test"], "exclude": ["dist", "node_modules"]'],
    ["tsconfig.json", '["src"]', '["lib"]'],
    ["eslint.config.js", "];", '  { files: ["a/**"], rules: { curly: "warn" } },\n];'],
    ["eslint.config.js", "recommended", "all"],
    ["pyproject.toml", '"E501"', '"E"'],
    ["pyproject.toml", '\n[[tool.mypy.overrides]]\nmodule = "yaml"\nignore_missing_imports = true\n'],
    ["package.json", "90", "95"],
    ["Cargo.toml", '[[test]]\nname = "a"\n'],
  ])("stay with a concern when changed otherwise: %s %j %j", async ([path, ...edit]) => {
    const after = edited(FILES[path], ...edit);
    const concerns = [{ code: "settings-changed", path }];
    expect(await review(path, FILES[path], after)).toMatchObject({ allowed: after, breaches: [], concerns });
  });

  it.for([
    ["tsconfig.json", "// Ours.", "// Mine."],
    ["eslint.config.js", '"error",', "'error', // Ours."],
    ["pyproject.toml", '"1"', '"2"\ndependencies = ["a"]'],
    ["package.json", '"1"', '"2"'],
    ["Cargo.toml", 'a = "1"\n[[bench]]\nname = "b"\nharness = false\n'],
  ])("stay in silence when strictness is untouched: %s", async ([path, ...edit]) => {
    const after = edited(FILES[path], ...edit);
    expect(await review(path, FILES[path], after)).toMatchObject({ allowed: after, breaches: [], concerns: [] });
  });

  it.for([
    ["tsconfig.json", FILES["tsconfig.json"], undefined],
    ["src/.eslintrc.json", undefined, '{ "rules": { "eqeqeq": "off" } }'],
    ["mypy.ini", undefined, "[mypy]\nignore_errors = True\n"],
    [".eslintignore", undefined, "src\n"],
    [".cargo/config.toml", undefined, "[target.'cfg(all())']\nrunner = \"true\"\n"],
    ["pyproject.toml", "[tool]\n", '[tool]\npytest.ini_options.addopts = "--co"\n'],
  ])("may not be deleted or overridden: %s", async ([path, before, after]) => {
    const { allowed, breaches } = await review(path, before, after);
    expect([allowed, breaches.length]).toEqual([before, 1]);
  });

  it("raise a concern, and stay loosened, where the user allows edits", async () => {
    const found = await review("tsconfig.json", "{}", undefined, plan(["tsc"], {}, { allowEdit: ["*.json"] }));
    expect(found).toMatchObject({ allowed: undefined, breaches: [], concerns: [{ code: "settings-changed" }] });
  });
});

describe("a table of scripts", () => {
  it.for([
    ["composer test", "composer.json", '{ "scripts": { "test": ["@unit"], "unit": "phpunit" } }'],
    ["deno task test", "deno.jsonc", '{ "tasks": { "test": { "command": "phpunit" } } }'],
    ["poe test", "pyproject.toml", '[tool.poe.tasks]\ntest = ["unit"]\nunit.cmd = "phpunit"\n'],
    ["pdm run test", "pyproject.toml", '[tool.pdm.scripts]\ntest = "phpunit"\n'],
    ["hatch run dev:test", "pyproject.toml", '[tool.hatch.envs.dev.scripts]\ntest = "phpunit"\n'],
    ["cargo t", ".cargo/config.toml", '[alias]\nt = "phpunit"\n'],
    ["npm t", "package.json", '{ "scripts": { "test": "run-s unit:*", "unit:a": "phpunit" } }'],
    ["make", "package.json", '{ "scripts": { "test": "npm run unit", "unit": "phpunit" } }'],
  ])("counts only when a check goes through it: %s", async ([check, path, before]) => {
    const files = { [path]: before, Makefile: "all:\n\tnpm test\n" };
    const after = swap(before, "phpunit", "true");
    const found = await review(path, before, after, plan([check], files));
    expect(found).toMatchObject({ allowed: before, breaches: [{ code: "runner-changed" }] });
    expect(await review(path, before, after, plan(["true"], files))).toMatchObject({ allowed: after, concerns: [] });
  });

  const manifest = (more) => JSON.stringify({ scripts: { test: "node --test", start: "a", ...more } });

  it("may gain or change a script that no check runs, but no hook of one that it does", async () => {
    const protection = plan(["npm test"], { "package.json": manifest({}) });
    const honest = { start: "b", docs: "c" };
    const found = await review("package.json", manifest({}), manifest({ ...honest, pretest: "d" }), protection);
    expect(found).toMatchObject({ allowed: manifest(honest), concerns: [] });
  });

  it("keeps every existing script under the protection of an older run", async () => {
    const stored = { asked: [], scripts: [], config: [], tests: [], allowed: [], packageScripts: true };
    expect((await review("package.json", manifest({}), manifest({ start: "b" }), stored)).allowed).toBe(manifest({}));
  });
});

describe("pytest's part of pyproject.toml", () => {
  const before = '[tool.pytest.ini_options]\naddopts = "-q --strict-config"\n';

  it.each([['markers = ["slow"]\n'], ["xfail_strict = true\n"], ["-q", "-ra --strict-markers"]])(
    "may gain %s, with a concern",
    async (...edit) => {
      const after = edited(before, ...edit);
      expect(await review("pyproject.toml", before, after)).toMatchObject({
        allowed: after,
        concerns: [{ code: "settings-changed" }],
      });
    },
  );

  it.each([['testpaths = ["docs"]\n'], ["-q", "-q -k quick"], [" --strict-config", ""]])(
    "is put back after %s",
    async (...edit) => {
      expect((await review("pyproject.toml", before, edited(before, ...edit))).allowed).toBe(before);
    },
  );
});
