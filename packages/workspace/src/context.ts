import type { Coverage } from "./coverage.js";
import type { Objects } from "./objects.js";
import type { Scanner } from "./scanner.js";

/** What the operations on one root work with. */
export interface Context {
  readonly root: string;
  readonly objects: Objects;
  readonly coverage: Coverage;
  readonly scanner: Scanner;
}
