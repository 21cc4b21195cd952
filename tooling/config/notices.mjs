import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const FILE = "THIRD-PARTY-NOTICES.txt";
const RULE = `\n${"=".repeat(80)}\n\n`;

const read = (...path) => readFileSync(join(...path), "utf8");

function noticeOf(folder) {
  const { name, version, license = "see below" } = JSON.parse(read(folder, "package.json"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  return `${[`${name} ${version} (${license})`, ...files.map((file) => read(folder, file).trim())].join("\n\n")}\n`;
}

/** A bundle holds copies of other people's packages, whose licences ask that their notices go with each copy. */
export const notices = {
  name: "notices",
  generateBundle(_options, bundle) {
    const ids = Object.values(bundle).flatMap(({ moduleIds = [] }) => moduleIds);
    const packages = new Set(ids.flatMap((id) => /^\/.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? []));
    // One bundle may hold another, as the CLI's holds the dashboard's page.
    const inner = new Set(ids.map((id) => join(dirname(id), FILE)).filter((file) => existsSync(file)));
    const all = new Set([...[...packages].map(noticeOf), ...[...inner].flatMap((file) => read(file).split(RULE))]);
    this.emitFile({ type: "asset", fileName: FILE, source: [...all].sort().join(RULE) });
  },
};
