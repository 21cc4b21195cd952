/** No user's id has this character, so a child's id never collides with one. */
export const CHILD_MARK = "+";

/** The run that a user started, of which `id` is a part. */
export function topRunId(id: string): string {
  return id.split(CHILD_MARK, 1)[0] ?? id;
}
