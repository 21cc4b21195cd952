// Reads settings of any format into plain values. Each parser loads when it is first needed.
import { plain } from "../text.js";
import { readEslintConfig } from "./eslint-config.js";
import type { Format } from "./files.js";

/** `undefined` if the text is not valid. */
type Reader = (text: string, path: string) => Promise<unknown>;

async function readYaml(text: string): Promise<unknown> {
  const document = (await import("yaml")).parseDocument(text.replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length)));
  try {
    return document.errors.length > 0 ? undefined : (document.toJS() ?? {});
  } catch (error) {
    // An alias that leads nowhere, or too many of them.
    if (error instanceof ReferenceError) return undefined;
    throw error;
  }
}

async function readJson(text: string, path: string): Promise<unknown> {
  const errors: import("jsonc-parser").ParseError[] = [];
  const value = (await import("jsonc-parser")).parse(text, errors, {
    allowTrailingComma: true,
    allowEmptyContent: true,
  });
  if (errors.length === 0) return value ?? {};
  // A file such as `.eslintrc` may be either.
  return path.endsWith("rc") ? readYaml(text) : undefined;
}

async function readToml(text: string): Promise<unknown> {
  const { parse, TomlError } = await import("smol-toml");
  try {
    return parse(text);
  } catch (error) {
    if (error instanceof TomlError) return undefined;
    throw error;
  }
}

function iniValue(text: string): unknown {
  if (/^(true|yes|on|false|no|off)$/i.test(text)) return /^(true|yes|on)$/i.test(text);
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  const items = text.split("\n").flatMap((line) => {
    const [, files = "", codes = ""] = /^([^:]*:)?(.*)$/s.exec(line) ?? [];
    return codes.split(",").flatMap((code) => (code.trim() || files ? files + code.trim() : []));
  });
  return items.length === 1 ? items[0] : items;
}

async function readIni(text: string): Promise<unknown> {
  const sections = new Map<string, Map<string, string>>();
  let [entries, key, indent] = [new Map<string, string>(), "", 0];
  for (const whole of text.split("\n")) {
    const line = whole.replace(/(^|\s)[#;].*/, "").trim();
    const [depth, sign] = [whole.search(/\S/), line.search(/[=:]/)];
    if (line === "") continue;
    if (key && depth > indent) entries.set(key, `${entries.get(key)}\n${line}`);
    else if (line.startsWith("[")) {
      const name = line.slice(1, line.lastIndexOf("]"));
      [entries, key] = [sections.get(name) ?? new Map(), ""];
      sections.set(name, entries);
    } else if (sign > 0) {
      [key, indent] = [line.slice(0, sign).trim(), depth];
      entries.set(key, line.slice(sign + 1).trim());
    }
  }
  const valuesOf = (own: Map<string, string>): object => Object.fromEntries([...own].map(([k, v]) => [k, iniValue(v)]));
  return Object.fromEntries([...sections].map(([name, own]) => [name, valuesOf(own)]));
}

async function readLines(text: string): Promise<unknown> {
  return { ignore: text.split("\n").flatMap((line) => (line.startsWith("#") ? [] : line.trim() || [])) };
}

const READERS: Readonly<Record<Format, Reader>> = {
  json: readJson,
  yaml: readYaml,
  toml: readToml,
  ini: readIni,
  lines: readLines,
  eslint: readEslintConfig,
  vite: async () => ({}),
};

/** A file that does not exist has no settings. `undefined` if the text is not valid. */
export async function readSettings(format: Format, path: string, text: string | undefined): Promise<unknown> {
  return text === undefined ? {} : READERS[format](plain(text), path);
}
