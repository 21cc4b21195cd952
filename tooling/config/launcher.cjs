#!/usr/bin/env node
// Loads the files beside it as Node would, but each with its compiled code, if it has any.
const { existsSync, readFileSync } = require("node:fs");
const { Script } = require("node:vm");

const loaded = new Map();

function load(name) {
  if (!name.startsWith("./") || name === "./import.js") return require(name);
  if (loaded.has(name)) return loaded.get(name).exports;
  const filename = __dirname + name.slice(1);
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, "utf8")}\n})`;
  const cachedData = existsSync(`${filename}.cache`) ? readFileSync(`${filename}.cache`) : undefined;
  const run = new Script(source, { filename, cachedData }).runInThisContext();
  // Only now, so that a file that is gone fails again, and is never taken for an empty one.
  const chunk = { exports: {} };
  loaded.set(name, chunk);
  run.call(chunk.exports, chunk.exports, load, chunk, filename, __dirname);
  return chunk.exports;
}

Object.assign(load, require)("./MAIN_CHUNK");
