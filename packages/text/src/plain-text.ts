const UNPRINTABLE = new RegExp(
  [
    // Cursor movement and colour.
    String.raw`(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]`,
    // Titles, links and the clipboard. One that is never closed takes no text with it.
    String.raw`(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\n\x90-\x9f]*(?:\x07|\x1b\\|\x9c)`,
    String.raw`\x1b[ -/]*[0-~]`,
    // Control characters, and those that reorder the text around them.
    String.raw`[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]`,
  ].join("|"),
  "g",
);

/** `text` without terminal escape sequences or control characters. Tabs stay, and every line ending becomes `\n`. */
export function plainText(text: string): string {
  return text.replace(UNPRINTABLE, "").replace(/\r+\n?/g, "\n");
}
