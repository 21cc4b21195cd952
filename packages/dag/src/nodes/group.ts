import { z } from "zod";

/** The engine checks what is inside. */
export const bodyFields = {
  do: z.unknown().optional().describe("The one node to run."),
  nodes: z.unknown().optional().describe("The nodes to run."),
};
