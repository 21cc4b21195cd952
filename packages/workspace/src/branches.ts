import { DoggedError } from "@dogged/errors";
import { type Checkout, commitAt, isAncestor } from "./repository.js";

/** `undefined` if there is no such branch. */
export const branchTip = (checkout: Checkout, name: string): Promise<string | undefined> =>
  commitAt(checkout, `refs/heads/${name}`);

/** Throws `branch-checked-out`. Moving such a branch would make its checkout's files look changed. */
async function assertNotCheckedOut(checkout: Checkout, name: string): Promise<void> {
  const records = (await checkout.text(["worktree", "list", "--porcelain"])).split("\n\n");
  const holder = records
    .map((record) => record.split("\n"))
    .find((lines) => lines.includes(`branch refs/heads/${name}`));
  if (!holder) return;
  const folder = holder[0]?.replace(/^worktree /, "");
  throw new DoggedError("branch-checked-out", `The branch ${name} is checked out in ${folder}.`, {
    hint: "Switch that checkout to another branch, or choose another name.",
  });
}

/** Throws `invalid-branch` or `branch-checked-out` unless a branch of this name can be made or moved now. */
export async function assertMovable(checkout: Checkout, name: string): Promise<void> {
  const refuse = (why: string): DoggedError =>
    new DoggedError("invalid-branch", `${JSON.stringify(name)} cannot be a branch's name: ${why}.`, {
      hint: "Choose another, such as fix/login.",
    });
  const isReserved = /^(-|refs\/|HEAD$|@$)/.test(name) || name.includes("\0");
  if (isReserved || (await checkout.ask(["check-ref-format", `refs/heads/${name}`])) === undefined)
    throw refuse("git does not allow it");
  const format = "--format=%(refname:lstrip=2) %(symref)";
  const nearby = await checkout.text(["for-each-ref", format, `refs/heads/${name.split("/")[0]}`]);
  for (const [other = "", target] of nearby.split("\n").map((line) => line.split(" "))) {
    if (other === name && target) throw refuse(`it only stands for ${target}`);
    if (other.startsWith(`${name}/`) || name.startsWith(`${other}/`)) throw refuse(`there is a branch ${other}`);
  }
  await assertNotCheckedOut(checkout, name);
}

export interface BranchMove {
  readonly name: string;
  /** Where the branch was found; absent if it did not exist. */
  readonly found?: string | undefined;
  readonly to: string;
}

/**
 * Makes a branch, or moves it forward. `false` if it has meanwhile gained a commit that `to` lacks, or lost one: then it
 * stays as it is. Safe to repeat. Throws `branch-checked-out`.
 */
export async function advanceBranch(checkout: Checkout, { name, found, to }: BranchMove): Promise<boolean> {
  const tip = await branchTip(checkout, name);
  if (tip !== undefined) {
    if (tip === to) return true;
    const isOnTheWay = (await isAncestor(checkout, found ?? tip, tip)) && (await isAncestor(checkout, tip, to));
    if (!isOnTheWay) return isAncestor(checkout, to, tip);
  }
  await assertNotCheckedOut(checkout, name);
  await checkout.run(["update-ref", "--no-deref", "-m", "dogged: verified work", `refs/heads/${name}`, to, tip ?? ""]);
  return true;
}
