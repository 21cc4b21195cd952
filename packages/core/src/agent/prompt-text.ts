/** Sets text apart as data. It cannot close its own tag. */
export function quoted(tag: string, text: string): string {
  return `<${tag}>\n${text.trim().replace(new RegExp(`</(?=\\s*${tag})`, "gi"), "<\\/")}\n</${tag}>`;
}

/** A heading over those of the parts that are there; nothing if none is. */
export const section = (title: string, ...parts: (string | false | undefined)[]): string =>
  parts.some(Boolean) ? [`## ${title}`, ...parts.filter(Boolean)].join("\n\n") : "";
