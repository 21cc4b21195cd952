/** The first `most` names, and how many more there are. */
export function listed(names: readonly string[], most: number = 10): string {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}
