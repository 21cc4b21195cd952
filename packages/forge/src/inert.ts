import { plainText } from "@dogged/text";

/**
 * A space of no width. It ends the syntax that it is put in, and looks the same in prose and in code, so nothing
 * depends on agreeing with the forge about where code begins.
 */
const BREAK = "\u200b";

const anyOf = (...patterns: readonly RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), "gi");

/** Each matches up to where the break goes. Markdown drops a backslash, and marks of emphasis, before a forge looks. */
const REFERENCES = anyOf(
  /@(?=[\w\\*~`[])/,
  // Gitea also takes !1 for a pull request.
  /[#!](?=[\\*_~`[]{0,8}\d)/,
  /gh(?=\\?-\d)/,
  /(?:issues|pulls?|discussions|%[\da-f]{2}[a-z]{0,10})\\?\/(?=[\d%])/,
  // In a commit message these keep the checks from running.
  /\[(?=(?:skip|no)[ _-](?:ci|actions)\]|(?:ci|actions)[ _-]skip\])|skip-checks(?=:)/,
);

const MARKUP = anyOf(
  /<(?=[^\s\u200b=])/,
  /&(?=#|\w{1,32};)/,
  // Images, and Gitea's [[image.png]].
  /[![](?=\[)/,
  // A link or its definition shows nothing of its address and title.
  /\](?=[(:])/,
  /\$(?=\$)/,
);

/** What follows an opening fence is not shown, so only the name of a language stays there. */
const LANGUAGE = /^[a-z\d+#-]{0,12}$/;

/** Languages of code blocks that a forge draws instead of showing. */
const DRAWN = /^(?:mermaid|math|geojson|topojson|stl)/i;

/** Keeps text for a commit message or a title from mentioning anybody, naming or closing an issue, or skipping checks. */
export function inertText(text: string): string {
  // Tag characters spell words that no reader sees.
  return plainText(text)
    .replace(/[\u{e0000}-\u{e007f}]/gu, "")
    .replace(REFERENCES, `$&${BREAK}`);
}

/** Moves each fence to the margin, where its meaning does not depend on lists or quotes, and closes the last. */
function withClosedFences(text: string): string {
  let open: string | undefined;
  const lines = text.split("\n").map((line) => {
    const fence = /^[ \t]*(`{3,}|~{3,})/.exec(line);
    const marks = fence?.[1] ?? "";
    const rest = line.slice(fence?.[0].length).trim();
    if (open) {
      if (!marks.startsWith(open) || rest) return line;
      open = undefined;
      return marks;
    }
    if (!marks || rest.includes("`")) return line.replace(/^[\s>*+\d.):-]*(?=```|~~~)/, `$&${BREAK}`);
    open = marks;
    return LANGUAGE.test(rest) && !DRAWN.test(rest) ? marks + rest : `${marks}\n${BREAK}${rest}`;
  });
  return [...lines, ...(open ? [open] : [])].join("\n");
}

/**
 * As `inertText`, and also keeps Markdown from holding HTML, comments, entities, images or hidden addresses, and from
 * reaching into what follows it. Lists, emphasis, tables and code stay. Put the result at the start of a line.
 */
export function inertMarkdown(text: string): string {
  return withClosedFences(inertText(text).replace(MARKUP, `$&${BREAK}`));
}
