/** How often one promise was put to the test, and how often it broke. */
export interface Tally {
  /** What must never happen, such as "double holders". */
  readonly fault: string;
  /** What one trial is, such as "races of 8 processes for a killed holder's lease". */
  readonly trial: string;
  readonly trials: number;
  readonly violations: number;
}

/** The default export of a `*.chaos.ts` file. `directory` is empty, and is removed afterwards. */
export type Scenario = (directory: string) => Promise<Tally[]>;
