import { chmodSync } from "node:fs";
import { commandSpecs, operations } from "@dogged/sdk";
import { minifySync } from "rolldown/utils";
import { bundle } from "../../tooling/config/bundle.mjs";

const constants = { BUILT_IN_COMMANDS: JSON.stringify(commandSpecs(Object.values(operations))) };
const executable = { name: "executable", writeBundle: () => chmodSync("dist/dogged.js", 0o755) };

/** The two libraries that only scripts load are much of the CLI's size. Dogged's own code stays readable in a stack trace. */
const compactLibraries = {
  name: "compact-libraries",
  generateBundle(_options, files) {
    const options = { compress: false, mangle: false, codegen: { legalComments: "inline" } };
    for (const chunk of Object.values(files).filter(({ fileName }) => /^(jiti-static|own-zod)-/.test(fileName)))
      chunk.code = minifySync(chunk.fileName, chunk.code, options).code;
  },
};

// Node starts CommonJS sooner than modules.
export default bundle(
  { dogged: "src/dogged.ts" },
  { format: "cjs", plugins: [compactLibraries, executable], constants },
);
