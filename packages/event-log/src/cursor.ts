import { z } from "zod";

/** The place just after one entry. Store it as JSON; reading from it gives the entries that follow. */
export interface Cursor {
  readonly seq: number;
  readonly segment: number;
  readonly offset: number;
  readonly crc: string;
}

export const cursorSchema: z.ZodType<Cursor, Cursor> = z.object({
  seq: z.int().min(1),
  segment: z.int().min(1),
  offset: z.int().min(1),
  crc: z.string().regex(/^[0-9a-f]{8}$/),
});

export interface Entry<E> {
  /** Counts from 1, without gaps, across all writers. */
  readonly seq: number;
  readonly event: E;
  readonly cursor: Cursor;
}
