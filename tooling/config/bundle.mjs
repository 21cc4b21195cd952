import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { notices } from "./notices.mjs";

export const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** The folders of the libraries that `names` are, or depend on. */
function libraries(folder, names, found = new Set()) {
  for (const name of names.filter((name) => name.startsWith("@dogged/") && name !== "@dogged/testkit")) {
    const library = realpathSync(join(folder, "node_modules", name));
    // Another app's `dist` is a bundle, with copies of the same files.
    if (found.has(library) || existsSync(join(library, "rolldown.config.mjs"))) continue;
    found.add(library);
    libraries(library, Object.keys(manifestOf(library).dependencies ?? {}), found);
  }
  return found;
}

export function mainsIn(folder) {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith("-main.ts")) : [];
  return names.map((name) => [basename(name).slice(0, -3), join(folder, name)]);
}

/** A library's `dist` is joined already. From its source, an app can load only the part that a command needs. */
const librarySources = {
  name: "library-sources",
  resolveId: {
    filter: { id: /^@dogged\// },
    async handler(name, importer) {
      const built = await this.resolve(name, importer);
      return built && this.resolve(built.id.replace(/(\/packages\/[^/]+)\/dist\/(.+)\.js$/, "$1/src/$2.ts"), importer);
    },
  },
};

/** Tells Node how to load the files of `dist`. */
const declareType = (format) => ({
  name: "declare-type",
  generateBundle() {
    const source = JSON.stringify({ type: format === "cjs" ? "commonjs" : "module" });
    this.emitFile({ type: "asset", fileName: "package.json", source });
  },
});

/**
 * The rolldown config of the app in the current folder: one flat `dist` that needs nothing installed beside it.
 * A file named `*-main` runs as a process of its own, and is looked for beside the code that starts it. It has no
 * top-level `await`, which CommonJS lacks.
 */
export function bundle(entries, { format = "esm", plugins = [], constants = {} } = {}) {
  const { version, devDependencies } = manifestOf(".");
  const folders = ["src", ...[...libraries(".", Object.keys(devDependencies))].map((library) => join(library, "src"))];
  return {
    input: { ...entries, ...Object.fromEntries(folders.flatMap(mainsIn)) },
    platform: "node",
    // Its main file is UMD, whose requires a bundler cannot follow.
    resolve: { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } },
    transform: { define: { DOGGED_VERSION: JSON.stringify(version), ...constants } },
    plugins: [librarySources, declareType(format), notices, ...plugins],
    onLog: (level, log, show) => log.code === "INEFFECTIVE_DYNAMIC_IMPORT" || show(level, log),
    // Node reads a file that is all ASCII sooner, and keeps it in half the memory.
    output: { dir: "dist", format, charset: "ascii", comments: { legal: true, annotation: false, jsdoc: false } },
  };
}
