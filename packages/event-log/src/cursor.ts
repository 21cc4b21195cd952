import { z } from "zod";

export const cursorSchema = z.object({
  seq: z.int().min(1),
  segment: z.int().min(1),
  offset: z.int().min(1),
  crc: z.string().regex(/^[0-9a-f]{8}$/),
});
/** The place just after one entry. Store it as JSON; reading from it gives the entries that follow. */
export type Cursor = Readonly<z.infer<typeof cursorSchema>>;

export interface Entry<E> {
  /** Counts from 1, without gaps, across all writers. */
  readonly seq: number;
  readonly event: E;
  readonly cursor: Cursor;
}
