import { clip, plainText } from "@dogged/core";

const OPENING_LINES = 80;
const MAX_ITEMS = 10;
const MAX_ITEM_LENGTH = 240;
const MAX_TOTAL_LENGTH = 1600;

const LIST_MARK = /^(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?/;
const CODE_FENCE = /^(?:`{3,}|~{3,})/;
const NOT_PROSE = /^(?:$|#{1,6}\s|[|<]|!\[|[-=*_]{3,}$)/;

/** List items and paragraphs, each on one line. Code, headings and tables are left out. */
function blocksOf(lines: readonly string[]): { text: string; listed: boolean }[] {
  const blocks: { text: string; listed: boolean }[] = [];
  let open: (typeof blocks)[number] | undefined;
  let fence: string | undefined;
  for (const line of lines.map((raw) => raw.trim())) {
    if (fence) {
      if (line.startsWith(fence)) fence = undefined;
      continue;
    }
    fence = CODE_FENCE.exec(line)?.[0];
    if (fence || NOT_PROSE.test(line)) open = undefined;
    else if (open && !LIST_MARK.test(line)) open.text += ` ${line}`;
    else {
      open = { text: line.replace(LIST_MARK, ""), listed: LIST_MARK.test(line) };
      blocks.push(open);
    }
  }
  return blocks;
}

/** The list items in the opening lines of a manual, or its paragraphs if there is no list. */
export function checklistOf(body: string): string[] {
  const blocks = blocksOf(plainText(body).split("\n", OPENING_LINES));
  const listed = blocks.filter((block) => block.listed);
  const items: string[] = [];
  let total = 0;
  for (const { text } of (listed.length > 0 ? listed : blocks).slice(0, MAX_ITEMS)) {
    const item = clip(text, MAX_ITEM_LENGTH);
    total += item.length;
    if (total > MAX_TOTAL_LENGTH) break;
    items.push(item);
  }
  return items;
}
