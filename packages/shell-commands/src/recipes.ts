/** Shell text that a task runner runs, and where. */
export interface Recipe {
  readonly text: string;
  readonly folder: string;
}

/** One call of a task runner. Paths are absolute, below `ROOT`. */
export interface TaskCall {
  readonly file: string;
  /** Where the runner works. */
  readonly folder: string;
  /** The tasks that it names. None stands for the default one. */
  readonly targets: readonly string[];
  /** Its `NAME=value` arguments. */
  readonly variables: ReadonlyMap<string, string>;
  /** Gives a task file's text, and counts it as reached. */
  readonly open: (path: string) => string | undefined;
  readonly parseYaml: ParseYaml | undefined;
}

/** Gives `undefined` for text that is not YAML. */
export type ParseYaml = (text: string) => unknown;

/** The recipes of the tasks that a call names, and of all that these need. */
export type RecipeFinder = (call: TaskCall) => Recipe[];

const MOST_REPLACEMENTS = 1000;
const LONGEST_TEXT = 1024 * 1024;

/** Replaces references until none is left, within bounds, as a variable may refer to itself. */
export function expanded(text: string, reference: RegExp, lookUp: (name: string) => string): string {
  let [result, before] = [text, ""];
  for (let count = 0; result !== before && count < MOST_REPLACEMENTS && result.length < LONGEST_TEXT; count++) {
    before = result;
    result = result.replace(reference, (_all, name: string) => lookUp(name));
  }
  return result;
}

export const wordsOf = (text: string): string[] => text.match(/\S+/g) ?? [];
