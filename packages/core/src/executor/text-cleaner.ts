const MOST_HELD = 16 * 1024;

/** Cleans text that arrives in pieces. It gives whole lines, and whole private keys, since a piece can end mid-secret. */
export class TextCleaner {
  private held = "";

  constructor(private readonly clean: (text: string) => string) {}

  add(piece: string): string {
    this.held += piece;
    if (this.held.length > MOST_HELD) {
      const wordsEnd = Math.max(this.held.lastIndexOf(" "), this.held.lastIndexOf("\n")) + 1;
      return this.give(this.held.length - wordsEnd < MOST_HELD / 2 ? wordsEnd : this.held.length);
    }
    if (!piece.includes("\n")) return "";
    const endOfKey = this.held.lastIndexOf("-----END", this.held.lastIndexOf("\n"));
    const inKey = this.held.includes("PRIVATE KEY") && this.held.lastIndexOf("-----BEGIN") > endOfKey;
    return inKey ? "" : this.give(this.held.lastIndexOf("\n") + 1);
  }

  flush(): string {
    return this.give(this.held.length);
  }

  private give(length: number): string {
    const text = this.held.slice(0, length);
    this.held = this.held.slice(length);
    return text && this.clean(text);
  }
}
