import type { OperationDefinition } from "@dogged/core";

/** `cancelNode` and `cancel-node` are one name, which each app spells in its own way. */
export const kebab = (name: string): string =>
  name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "-").toLowerCase();

export const camel = (name: string): string => name.replace(/-(.)/g, (_all, first: string) => first.toUpperCase());

/** What a person types for an operation: `cancel-node`, or `schedule add` for a subcommand. */
export function commandName({ name, command }: Pick<OperationDefinition, "name" | "command">): string {
  const parent = command ? command.parent?.name : undefined;
  return parent ? kebab(name).replace(`${parent}-`, `${parent} `) : kebab(name);
}
