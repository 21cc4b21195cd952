import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));

// A file named `*-main` runs as a process of its own, and is looked for beside the code that starts it.
const folders = [
  "src",
  ...Object.keys(manifest.devDependencies)
    .filter((name) => name.startsWith("@dogged/") && name !== "@dogged/testkit")
    .map((name) => `node_modules/${name}/dist`),
];
const mains = folders.flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /-main\.[jt]s$/.test(name))
    .map((name) => [basename(name).slice(0, -3), `${folder}/${name}`]),
);

export default {
  input: { dogged: "src/dogged.ts", ...Object.fromEntries(mains) },
  platform: "node",
  transform: { define: { DOGGED_VERSION: JSON.stringify(manifest.version) } },
  output: { dir: "dist", format: "esm" },
};
