import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

const SMALLEST_BYTES = 8_000;
// Larger chunks are libraries of which little ever runs.
const LARGEST_EAGER_BYTES = 1_500_000;

function* importsIn(node) {
  if (node.type === "ImportExpression") yield node.start;
  for (const child of Object.values(node)) if (typeof child === "object" && child) yield* importsIn(child);
}

/**
 * Makes `entry` a launcher for the chunk `main`, which loads the bundle's CommonJS files with the code that V8 compiled
 * for them at build time. That shortens the start of every command. Another version of Node compiles them as usual.
 */
export function codeCache(entry, main) {
  return {
    name: "code-cache",
    // Code from a cache cannot call import(), so it asks a file that has no cache.
    renderChunk(code) {
      if (!code.includes("import(")) return null;
      const starts = [...importsIn(this.parse(code, { sourceType: "script" }))].sort((a, b) => b - a);
      const replace = (text, at) => `${text.slice(0, at)}require("./import.js")${text.slice(at + "import".length)}`;
      return starts.reduce(replace, code);
    },
    writeBundle({ dir }, files) {
      writeFileSync(join(dir, "import.js"), "module.exports = (name, options) => import(name, options);\n");
      const launcher = readFileSync(new URL("./launcher.cjs", import.meta.url), "utf8");
      writeFileSync(join(dir, entry), launcher.replace("MAIN_CHUNK", main), { mode: 0o755 });
      for (const { type, fileName, code } of Object.values(files)) {
        if (type !== "chunk" || code.length < SMALLEST_BYTES) continue;
        setFlagsFromString(code.length < LARGEST_EAGER_BYTES ? "--no-lazy" : "--lazy");
        const script = new Script(`(function (exports, require, module, __filename, __dirname) {${code}\n})`, {
          filename: fileName,
        });
        // The flags are a part of what V8 checks a cache against.
        setFlagsFromString("--lazy");
        writeFileSync(join(dir, `${fileName}.cache`), script.createCachedData());
      }
    },
  };
}
