/** Where the `{`, the commas and the `}` of the first list stand. Braces without a comma of their own are no list. */
function firstList(text: string): number[] {
  const open: number[][] = [];
  let first: number[] = [];
  for (const { 0: mark, index } of text.matchAll(/[{,}]/g)) {
    if (mark === "{") open.push([index]);
    else if (mark === ",") open.at(-1)?.push(index);
    else {
      const [start = index, ...commas] = open.pop() ?? [];
      if (commas.length > 0 && start < (first[0] ?? index)) first = [start, ...commas, index];
    }
  }
  return first;
}

export const hasList = (text: string): boolean => text.includes("{") && firstList(text).length > 0;

/** Each way to read the lists in `text`. A list also stands for itself, as a file's name may hold one. */
export function* expandBraces(text: string): Generator<string> {
  const marks = firstList(text);
  if (marks.length === 0) return yield text;
  const [before, end] = [text.slice(0, marks[0]), (marks.at(-1) ?? 0) + 1];
  const choices = marks.slice(1).map((mark, index) => text.slice((marks[index] ?? 0) + 1, mark));
  for (const after of expandBraces(text.slice(end))) {
    for (const choice of choices) for (const middle of expandBraces(choice)) yield before + middle + after;
    yield text.slice(0, end) + after;
  }
}
