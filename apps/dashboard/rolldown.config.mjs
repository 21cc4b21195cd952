import { readdirSync, readFileSync } from "node:fs";
import { notices } from "../../tooling/config/notices.mjs";

const read = (name) => readFileSync(`src/page/${name}`, "utf8");

/** Turns the page into one module of strings, so that a bundle of the server carries the page with it. */
const asModule = {
  name: "page-as-module",
  generateBundle(_options, bundle) {
    const styles = readdirSync("src/page/styles").sort();
    const files = {
      "index.html": read("index.html"),
      "icon.svg": read("icon.svg"),
      "app.css": styles.map((name) => read(`styles/${name}`)).join("\n"),
      "app.js": bundle["app.js"].code,
    };
    delete bundle["app.js"];
    this.emitFile({ type: "asset", fileName: "page.js", source: `export default ${JSON.stringify(files)};\n` });
  },
};

export default {
  input: { app: "src/page/main.tsx" },
  platform: "browser",
  plugins: [notices, asModule],
  output: { dir: "dist", format: "esm", minify: true },
};
