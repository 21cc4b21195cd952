import type { Outstanding } from "@dogged/sdk";
import { counted } from "./format.js";

/** Why a success is not a plain one: in a word or two for a list, and in a sentence. */
export interface Caveat {
  readonly label: string;
  readonly text: string;
  readonly command?: string | undefined;
}

/** Work that is in the workspace already, though not committed, is what a plain success leaves. */
export function caveatsOf({ forced, unreadMessages, work, branches = [], command }: Outstanding = {}): Caveat[] {
  const [them, messages] = [unreadMessages === 1 ? "it" : "them", counted(unreadMessages ?? 0, "message")];
  return [
    forced && { label: "forced", text: "A person forced this outcome. The checks did not decide it." },
    work === "apply" && {
      label: "not applied",
      text: "Its work is in a worktree, and not yet in your files.",
      command,
    },
    work === "merge" && {
      label: "not merged",
      text: `Its work is on ${branches.join(", ")}, and not yet on your branch.`,
      command,
    },
    unreadMessages && { label: `${messages} not delivered`, text: `The run ended before it had read ${them}.` },
  ].filter((caveat) => typeof caveat === "object");
}
