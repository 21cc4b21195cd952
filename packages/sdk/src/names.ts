/** `cancelNode` and `cancel-node` are one name, which each app spells in its own way. */
export const kebab = (name: string): string =>
  name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "-").toLowerCase();

export const camel = (name: string): string => name.replace(/-(.)/g, (_all, first: string) => first.toUpperCase());
