import type { FrozenSpec, Requirement } from "../graph.js";

const LABELLED =
  /^[ \t]*(?:#+ |[-*+] (?:\[.\] )?|\d+[.)] )?[*[`]*([A-Z][A-Z0-9]*-\d+(?:\.\d+)*|(?:R|REQ|AC)\d+(?:\.\d+)*)[*\]`]*(?:[:.)][*]*| [-–—]|(?= ))[ \t]*(\S.*)$/;
const LISTED = /^(?:[-*+]|\d+[.)]) +(?:\[.\] )?(\S.*)$/;
/** These look like ids, and begin many an ordinary requirement. */
const STANDARD = /^(?:UTF|UCS|SHA\d?|MD|AES|RSA|CRC|TLS|HTTP|ISO|IEC|IEEE|RFC|ECMA|PEP|FIPS|BCP|GPT)-/;

/** The lines that begin with an id such as `REQ-1`; if there are none, the top-level list items, as `R1`, `R2`… */
export function requirementsIn(text: string): Requirement[] {
  let fenced = false;
  const lines = text.split("\n").filter((line) => {
    if (/^\s*(```|~~~)/.test(line)) fenced = !fenced;
    return !fenced;
  });
  const labelled = new Map<string, string>();
  for (const line of lines) {
    const [, id, rest = ""] = LABELLED.exec(line) ?? [];
    if (id && !STANDARD.test(id) && !labelled.has(id)) labelled.set(id, rest);
  }
  const items = lines.flatMap((line) => LISTED.exec(line)?.[1] ?? []);
  // One list item that happens to begin with a name such as `X-15` must not hide all the others.
  const [only = ""] = labelled.size === 1 && items.length > 1 ? labelled.keys() : [];
  const isChance = !/^(?:R|REQ|AC|N?FR)-?\d/.test(only) && items.some((item) => item.startsWith(`${only} `));
  if (labelled.size > 0 && !isChance) return Array.from(labelled, ([id, text]) => ({ id, text }));
  return items.map((text, index) => ({ id: `R${index + 1}`, text }));
}

/** With several files, an id is prefixed by its file. */
function requirementsOf(specs: readonly FrozenSpec[]): Requirement[] {
  const all = specs.flatMap(({ path, requirements }) => requirements.map((requirement) => ({ path, ...requirement })));
  const distinct = new Set(all.map(({ id }) => id)).size === all.length;
  return all.map(({ path, id, text }) => ({ id: distinct ? id : `${path}#${id}`, text }));
}

export function specPrompt(specs: readonly FrozenSpec[], strict: boolean): string {
  const files = specs.map(({ path, text }) => `# Requirements: ${path}\n\n${text.trim()}`);
  if (!strict) return files.join("\n\n");
  const wanted = requirementsOf(specs).map(({ id, text }) => `- ${id}: ${text}`);
  const how =
    "For each of these, put a line `EVIDENCE <id>: <the file, test or command that shows it is met>` in your answer " +
    "(inside a string, if you answer in JSON). Leave out any that is not met.";
  return [...files, `# Evidence\n\n${how}\n\n${wanted.join("\n")}`].join("\n\n");
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** The ids of the requirements for which `answer` gives no evidence. */
export function lackingEvidence(specs: readonly FrozenSpec[], answer: unknown): string[] {
  const lines = stringsIn(answer).flatMap((text) => [
    ...text.matchAll(/^[-*> `]*EVIDENCE:? +([^:\n]+):[*` ]*[^\s*`]/gm),
  ]);
  const given = new Set(lines.map((line) => line[1]?.replace(/[*`]/g, "").trim()));
  return requirementsOf(specs).flatMap(({ id }) => (given.has(id) ? [] : [id]));
}
