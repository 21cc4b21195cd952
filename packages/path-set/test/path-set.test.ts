import { runReadmeExample } from "@dogged/testkit";
import fc from "fast-check";
import picomatch from "picomatch";
import { describe, expect, it } from "vitest";
import { expandPattern, normalizePattern, pathIndex, pathSet, patternFor } from "../src/index.js";

describe("has", () => {
  it.each([
    ["*.js", ["a.js", ".js", ".a.js", "a\nb.js", "a\\b.js", "x.js/inside"], ["src/a.js", "a.jsx", "a.js\n", "a.JS"]],
    ["**/*.js", ["a.js", ".git/x/a.js", "new\nline/a.js"], ["a.ts"]],
    ["src", ["src", "src/a", "src/.b/c", "./src/a", "src/"], ["src2", "lib/src", "src\\a", "src/../a", ""]],
    ["src/**", ["src", "src/a/b"], ["srcs/a"]],
    ["*/", ["a/b"], ["a"]],
    ["a/**/b", ["a/b", "a/x/y/b/c"], ["a/xb", "b"]],
    ["a**b", ["ab", "axxb"], ["a/b"]],
    ["?.md", ["a.md", "😀.md", "\n.md", "..md"], [".md", "ab.md"]],
    ["app/[id]/(shop)/*", ["app/[id]/(shop)/page.tsx"], ["app/i/shop/page.tsx"]],
    ["[ab]*", ["[ab]c"], ["a", "ac"]],
    ["*.{js,ts}", ["a.js", "a.ts", "a.{js,ts}"], ["a.tsx", "a.js,ts", "src/a.js"]],
    ["{src/**,lib}/*.{ts,tsx}", ["src/a/b.tsx", "src/a.ts", "lib/a.ts"], ["lib/a/b.ts", "a.ts"]],
    ["a.{c,{m,}js}", ["a.c", "a.mjs", "a.js", "a.{c,{m,}js}"], ["a.", "a.m"]],
    ["{a,b}/*.{js,ts}", ["a/x.js", "{a,b}/x.ts", "b/x.{js,ts}"], ["c/x.js"]],
    ["{*,a/b}/", ["x/y", "a/b"], ["x"]],
    ["{,src}/a", ["a", "src/a"], ["b"]],
    ["{a,}", ["a", "{a,}"], ["b"]],
    ["{!a,b}", ["!a", "b"], ["a"]],
    ["{{cookiecutter.name}}/*.{py,md}", ["{{cookiecutter.name}}/a.py"], ["cookiecutter.name/a.py"]],
    ["{a}{1..3}{b,*", ["{a}{1..3}{b,c"], ["a1b", "{a}1{b,c"]],
    ["app/{[id],(shop)}/*", ["app/[id]/a", "app/(shop)/a"], ["app/i/a", "app/shop/a"]],
    ["+(a|b)?", ["+(a|b)c"], ["ac"]],
    ["@(a)*$^", ["@(a)x$^"], ["ax"]],
    ['"a"*', ['"a"b'], ["ab"]],
    ["*a*1", ["a1", "xax1"], ["aa"]],
    ["./!a", ["!a"], ["a"]],
    ["__proto__/*", ["__proto__/a"], ["constructor/a"]],
    [".", ["a", ".a/b"], ["../a"]],
  ])("%j", (pattern, inside, outside) => {
    expect([...inside, ...outside].filter(pathSet([pattern]).has)).toEqual(inside);
  });

  it("lets the last matching pattern win, even below an excluded folder", () => {
    const { has } = pathSet(["src", "!src/gen", "src/gen/keep.ts"]);
    expect(["src/a.ts", "src/gen/a.ts", "src/gen/keep.ts"].map(has)).toEqual([true, false, true]);
    expect(pathSet(["!src/gen", "src"]).has("src/gen/a.ts")).toBe(true);
  });

  it("excludes each choice of a list", () => {
    const { has } = pathSet(["src", "!**/*.{test,spec}.ts"]);
    expect(["src/a.ts", "src/a.test.ts", "src/a.spec.ts"].map(has)).toEqual([true, false, false]);
  });

  it("holds nothing without a positive pattern", () => {
    expect([pathSet([]).has("a"), pathSet(["!b"]).has("a")]).toEqual([false, false]);
  });

  it("answers for patterns that would make a backtracking matcher hang", () => {
    expect(pathSet([`${"*a".repeat(100)}*b`]).has("a".repeat(250))).toBe(false);
    expect(pathSet([`${"*a".repeat(100)}*b`]).has(`${"a".repeat(250)}b`)).toBe(true);
    expect(pathSet([`${"**/a/".repeat(100)}b`]).has(`${"a/".repeat(400)}c`)).toBe(false);
  });

  it("looks up 50,000 paths among 50,000 literal patterns", () => {
    const paths = Array.from({ length: 50_000 }, (_, n) => `src/${n}.ts`);
    const { has } = pathSet(paths);
    expect([paths.every(has), has("src/50000.ts")]).toEqual([true, false]);
  });
});

describe("normalizePattern", () => {
  it.each([
    ["./src//a/", "src/a"],
    [".\\src\\**", "src/**"],
    ["!./dist/", "!dist"],
    ["a/../b/./c", "b/c"],
    ["./", "**"],
    ["**/**/a***", "**/a*"],
    ["!!a", "!!a"],
    ["./src//{a,b}/", "src/{a,b}"],
    ["{a/**,**/b}", "{a/**,**/b}"],
  ])("%j becomes %j", (pattern, normal) => {
    expect(normalizePattern(pattern)).toBe(normal);
  });

  it.each(["", " ", "!", "/etc", "!/a", "\\a", "C:\\a", "..", "a/../../b", "*/../a", "a\0", "a".repeat(5000), 7])(
    "refuses bad pattern %#",
    (pattern) => {
      expect(() => normalizePattern(pattern as string)).toThrow(expect.objectContaining({ code: "invalid-pattern" }));
    },
  );

  it.each(["{a,../b}", "{a,b}".repeat(800), `${"{a,".repeat(1000)}${"}".repeat(1000)}`, `${"{,}".repeat(50)}`])(
    "refuses braces that leave the root or multiply without end %#",
    (pattern) => {
      expect(() => normalizePattern(pattern)).toThrow(expect.objectContaining({ code: "invalid-pattern" }));
    },
  );

  it("refuses a lone string for a list", () => {
    expect(() => pathSet("src" as never)).toThrow(/as a list/);
  });
});

it("names the literal base of each positive pattern once", () => {
  expect(pathSet(["src/**/*.ts", "src/a*", "!lib", "docs/[x].md", "*.js"]).bases).toEqual(["src", "docs/[x].md", ""]);
});

it("takes each choice in braces for a pattern of its own", () => {
  expect(expandPattern("!./{src/,lib}/*.ts")).toEqual(["!src/*.ts", "!lib/*.ts", "!{src/,lib}/*.ts"]);
  const { bases, mayContain } = pathSet(["{src,lib/x}/*.ts"]);
  expect(bases).toEqual(["src", "lib/x", "{src,lib/x}"]);
  expect(["src", "lib", "lib/x", "lib/y", "docs"].filter(mayContain)).toEqual(["src", "lib", "lib/x"]);
});

it.each(["!a", "c:/a", " ", "a\\b*", "{a,b}".repeat(20), "{..,a}", "{{x}}/[id]"])("gives a pattern for %j", (path) => {
  expect([path, "a", "b/a"].filter(pathSet([patternFor(path)]).has)).toEqual([path]);
});

it("prunes folders that are excluded or out of reach", () => {
  const { mayContain } = pathSet(["src/*/test", "**/*.md", "!node_modules", "!dist", "dist/keep/a"]);
  const folders = ["", "src", "lib/x", "node_modules", "node_modules/a", "dist", "dist/keep", "dist/other"];
  expect(folders.filter(mayContain)).toEqual(["", "src", "lib/x", "dist", "dist/keep"]);
  expect(["src/a", "src/a/lib", "lib"].filter(pathSet(["src/*/test"]).mayContain)).toEqual(["src/a"]);
});

describe("on random input", () => {
  const options = { seed: 1, numRuns: 2000 };
  const text = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength });
  const joined = (part, maxLength) => fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join("/"));
  const path = joined(text("ab", 2), 4);
  const glob = joined(
    fc.oneof(fc.constant("**"), text("ab*?", 3), fc.constantFrom("{a,b?}", "a{,b}", "{a/b,b}")),
    3,
  ).map(normalizePattern);
  const list = fc.array(
    fc.oneof(
      glob,
      glob,
      glob.map((pattern) => `!${pattern}`),
    ),
    { maxLength: 4 },
  );
  const selfAndFolders = (file) => file.split("/").map((_, depth, parts) => parts.slice(0, depth + 1).join("/"));

  function matches(pattern, name) {
    if (pattern.length === 0) return name.length === 0;
    if (pattern[0] === "*" && matches(pattern.slice(1), name)) return true;
    if (name.length === 0 || !["*", "?", name[0]].includes(pattern[0])) return false;
    return matches(pattern[0] === "*" ? pattern : pattern.slice(1), name.slice(1));
  }

  it("agrees with plain picomatch on the path and its folders", () => {
    const open = glob.filter((pattern) => !pattern.endsWith("**"));
    fc.assert(
      fc.property(open, path, (pattern, file) => {
        expect(pathSet([pattern]).has(file)).toBe(
          selfAndFolders(file).some((name) => picomatch.isMatch(name, pattern)),
        );
      }),
      options,
    );
  });

  it("treats every character but * and ? as itself", () => {
    const unit = fc.constantFrom(..."a1_.-+@!#$^|,;:'\"`()[]{}<>= \n\r\u2028é😀");
    const piece = fc.tuple(unit, fc.constantFrom("same", "same", "?", "*"));
    fc.assert(
      fc.property(
        fc.array(piece, { maxLength: 6 }),
        fc.array(unit, { maxLength: 1 }),
        fc.nat(6),
        (pieces, extra, at) => {
          const pattern = ["x", ...pieces.map(([character, as]) => (as === "same" ? character : as))];
          const name = ["x", ...pieces.map(([character]) => character).toSpliced(at, 0, ...extra)];
          expect(pathSet([`./${pattern.join("")}`]).has(name.join(""))).toBe(matches(pattern, name));
        },
      ),
      options,
    );
  });

  it("never prunes the way to a match, which lies under a base", () => {
    fc.assert(
      fc.property(list, path, (patterns, file) => {
        const set = pathSet(patterns);
        if (!set.has(file)) return;
        expect(["", ...selfAndFolders(file).slice(0, -1)].every(set.mayContain)).toBe(true);
        expect(["", ...selfAndFolders(file)].some((folder) => set.bases.includes(folder))).toBe(true);
      }),
      options,
    );
  });

  it("finds through an index what asking each set finds", () => {
    fc.assert(
      fc.property(fc.array(list, { maxLength: 12 }), path, (lists, file) => {
        const found = pathIndex(lists, (patterns) => patterns).matching(file);
        expect(found).toEqual(lists.filter((patterns) => pathSet(patterns).has(file)));
      }),
      options,
    );
  });

  it("leaves a normalised pattern as it is", () => {
    fc.assert(
      fc.property(text(["a", "c:", "/", "\\", "./", "*", "!", " ", "{a,b}"], 6), (rest) => {
        const once = normalizePattern(`./${rest}`);
        expect(normalizePattern(once)).toBe(once);
      }),
      options,
    );
  });
});

it("prints what the README promises", async () => {
  const { printed, promised } = await runReadmeExample(new URL("..", import.meta.url));
  expect(printed).toBe(promised);
});
