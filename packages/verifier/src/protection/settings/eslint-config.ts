// An ESLint config that is a program, read without running it. It comes out in the shape of an `.eslintrc`.
import { descendants, type Node } from "../node.js";
import { outlineOf } from "../outline.js";

const OPTIONS = ["languageOptions", "linterOptions", "parserOptions", "plugins", "settings", "env", "globals"];

const unquoted = ({ key }: Node): string => key.replace(/^"(.*)"$/s, "$1");
const stringsIn = (node: Node | undefined): string[] =>
  node ? descendants(node).flatMap((each) => (/String$/.test(each.type) ? [unquoted(each)] : [])) : [];

function propertiesOf(object: Node | undefined): Map<string, Node> {
  const pairs = (object?.children ?? []).map(({ children }) => children).filter(([, colon]) => colon?.key === ":");
  return new Map(pairs.flatMap(([name, , value]) => (name && value ? [[unquoted(name), value] as const] : [])));
}

export async function readEslintConfig(text: string, path: string): Promise<unknown> {
  const file = await outlineOf(path, text);
  if (!file) return undefined;
  const nodes = descendants(file.root).sort((a, b) => a.from - b.from);
  const blocks = nodes.filter(({ type }) => type === "ObjectExpression").map(propertiesOf);
  const listed = (...names: string[]): string[] =>
    blocks.flatMap((block) => names.flatMap((name) => stringsIn(block.get(name))));
  /** By the files that they apply to. Of two for the same files, the later counts. */
  const scopes = new Map<string, Record<string, string>>();
  for (const block of blocks.filter((each) => each.has("rules"))) {
    const levels = [...propertiesOf(block.get("rules"))].map(([rule, value]) => [
      rule,
      unquoted((value.type === "ArrayExpression" && value.children[1]) || value),
    ]);
    const scope = stringsIn(block.get("files")).join(" ");
    scopes.set(scope, { ...scopes.get(scope), ...Object.fromEntries(levels) });
  }
  const ignoring = nodes.filter(({ children }) => children[0]?.key === "globalIgnores");
  const presets = file.text.match(/\b\w+\.(?:configs|flatConfigs)(?:\.\w+|\[[^\]\n]{1,80}\])+/g) ?? [];
  const isCode = (preset: string): boolean => file.bare.includes(preset.replace(/\[.*/, ""));
  return {
    ignores: [...listed("ignores", "ignorePatterns", "excludedFiles"), ...ignoring.flatMap(stringsIn)],
    extends: [...listed("extends"), ...presets.filter(isCode).map((preset) => preset.replaceAll("'", '"'))],
    overrides: [...scopes].map(([files, rules]) => ({ name: files, rules })),
    // Only what every block has: one more block for some files narrows nothing.
    ...([...scopes.keys()].every(Boolean) && { files: listed("files") }),
    options: blocks.flatMap((block) => OPTIONS.flatMap((name) => block.get(name)?.key ?? [])),
    program: file.root.key,
  };
}
