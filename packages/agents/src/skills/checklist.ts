import { clip, clipTail, plainText } from "@dogged/core";

const OPENING_LINES = 80;
const MAX_ITEMS = 10;
const MAX_ITEM_LENGTH = 240;
const MAX_TOTAL_LENGTH = 1600;

const LIST_MARK = /^(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?/;
const CODE_FENCE = /^(?:`{3,}|~{3,})/;
const HEADING = /^(#{1,6})\s+/;
const TAG = /^<(\/?)([\w-]+)[^<>]*>$/;
const NOT_PROSE = /^(?:$|\||<!--|!\[|[-=*_]{3,}$)/;
/** Such a line announces what follows, as `NEVER:` and `**Red flags**` do. */
const LABEL = /[:：][*_]{0,3}$|^(?:\*\*[^*]+\*\*|__[^_]+__)$/;
/** The depth of a tag on a line of its own, such as `<bad>`: below every heading. */
const TAG_DEPTH = 7;

interface Block {
  /** A heading without text only ends the sections that are as deep as it. */
  readonly kind: "heading" | "paragraph" | "item";
  /** A heading's level, or an item's indentation. */
  readonly depth: number;
  text: string;
}

/** Headings, list items and paragraphs, each on one line. Code and tables are left out. */
function blocksOf(lines: readonly string[]): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  let fence: string | undefined;
  for (const raw of lines.map((line) => line.replace(/^ {0,3}> ?/, "").replaceAll("\t", "    "))) {
    const line = raw.trim();
    if (fence) {
      if (line.startsWith(fence)) fence = undefined;
      continue;
    }
    fence = CODE_FENCE.exec(line)?.[0];
    const [heading, tag, isItem] = [HEADING.exec(line), TAG.exec(line), LIST_MARK.test(line)];
    const depth = raw.length - raw.trimStart().length;
    const last = blocks.at(-1);
    if (heading) blocks.push({ kind: "heading", depth: heading[1]?.length ?? 1, text: line.replace(HEADING, "") });
    else if (tag) blocks.push({ kind: "heading", depth: TAG_DEPTH, text: tag[1] ? "" : (tag[2] ?? "") });
    else if (open?.kind === "paragraph" && /^(?:={3,}|-{3,})$/.test(line)) {
      blocks.splice(-1, 1, { kind: "heading", depth: line.startsWith("=") ? 1 : 2, text: open.text });
    }
    if (fence || heading || tag || NOT_PROSE.test(line)) open = undefined;
    else if (open && !isItem && !(open.kind === "item" && depth <= open.depth && LABEL.test(line))) {
      open.text += ` ${line}`;
    } else {
      // An indented paragraph belongs to the item above it.
      const kind = isItem || (last?.kind === "item" && depth > 1) ? "item" : "paragraph";
      open = { kind, depth: isItem ? depth : depth - 1, text: line.replace(LIST_MARK, "") };
      blocks.push(open);
    }
  }
  return blocks;
}

interface List {
  /** The headings above it, and the words that lead into it. */
  readonly leadIn: readonly string[];
  readonly items: Block[];
}

/** The runs of blocks of one kind. */
function listsOf(blocks: readonly Block[], kind: Block["kind"]): List[] {
  const lists: List[] = [];
  let headings: Block[] = [];
  let before: string[] = [];
  for (const [at, block] of blocks.entries()) {
    if (block.kind === "heading") {
      headings = [...headings.filter(({ depth }) => depth < block.depth), block];
      before = [];
    } else if (block.kind !== kind) before = [...before.filter((text) => LABEL.test(text)), block.text];
    else if (blocks[at - 1]?.kind === kind) lists.at(-1)?.items.push(block);
    else {
      lists.push({ leadIn: [...headings.map(({ text }) => text), ...before].filter(Boolean), items: [block] });
      before = [];
    }
  }
  return lists;
}

/** Either end of a paragraph may hold the word that turns its list around. */
function bothEnds(text: string): string {
  const half = MAX_ITEM_LENGTH / 2;
  return text.length <= MAX_ITEM_LENGTH ? text : clip(text, half) + clipTail(text, half).slice(1);
}

const fold = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, "");

/**
 * The lists in the opening lines of the manual of the skill `name`, or its paragraphs if there is no list. No item is
 * parted from what stands above it, which may say never to do it: an entry is a lead-in or an item, with the items
 * below it on further lines.
 */
export function checklistOf(body: string, name: string): string[] {
  const blocks = blocksOf(plainText(body).split("\n", OPENING_LINES));
  const kind = blocks.some((block) => block.kind === "item") ? "item" : "paragraph";
  const [first] = blocks;
  const isTitle = first?.kind === "heading" && first.depth === 1;
  if (isTitle && (kind === "paragraph" || fold(first.text) === fold(name))) blocks.shift();
  const entries: string[] = [];
  let [count, total] = [0, 0];
  for (const { leadIn, items } of listsOf(blocks, kind)) {
    const lead = leadIn.map(bothEnds).join(" > ");
    let parents: number[] = [];
    total += lead.length;
    for (const [at, { text, depth }] of items.entries()) {
      const item = clip(text, MAX_ITEM_LENGTH);
      total += item.length;
      if (++count > MAX_ITEMS || total > MAX_TOTAL_LENGTH) return entries;
      if (lead && at === 0) entries.push(lead);
      parents = [...parents.filter((outer) => outer < depth), depth];
      const level = parents.length - (lead ? 0 : 1);
      entries.push(level === 0 ? item : `${entries.pop()}\n${"  ".repeat(level)}- ${item}`);
    }
  }
  return entries;
}
