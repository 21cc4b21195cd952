// The rolldown config of the library in the current folder. Node takes a millisecond or more for each module that it
// loads, in every process that Dogged starts, so a library's files are joined. Its dependencies stay imports.
// Those run before any of its own code, so a library that needs another order is built with tsc alone.
import { isAbsolute } from "node:path";
import { mainsIn, manifestOf } from "./bundle.mjs";

const names = Object.values(manifestOf(".").exports).flatMap(
  (entry) => entry.default?.match(/^\.\/dist\/(.+)\.js$/)?.[1] ?? [],
);

export default {
  input: Object.fromEntries([...names.map((name) => [name, `src/${name}.ts`]), ...mainsIn("src")]),
  platform: "node",
  external: (id) => !id.startsWith(".") && !isAbsolute(id),
  logLevel: "warn",
  output: { dir: "dist", cleanDir: true, minifyInternalExports: false },
};
