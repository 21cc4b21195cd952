import { basename } from "node:path";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { allProjects, type Dogged, openDogged } from "@dogged/sdk";

export interface ListedProject {
  /** What the page names it by. It is only ever compared, and never made into a path. */
  readonly key: string;
  readonly root: string;
}

/** The projects that a dashboard serves. */
export interface Projects {
  /** The one that it was started in. */
  readonly first: Dogged;
  /** All of the user's, as they are now. `undefined` if it serves only the first. */
  list(): ListedProject[] | undefined;
  /** Without a key, the first. Throws `unknown-project`. */
  open(key: string | null): Promise<Dogged>;
}

const keyOf = ({ directory }: { directory: string }): string => basename(directory);

export function projectsOf(first: Dogged, all: boolean): Projects {
  const { project } = first.runtime.host;
  const opened = new Map([[keyOf(project), Promise.resolve(first)]]);
  const list = (): ListedProject[] | undefined =>
    all ? allProjects(project.home).map((each) => ({ key: keyOf(each), root: each.root })) : undefined;

  async function openAnew({ key, root }: ListedProject): Promise<Dogged> {
    const dogged = await openDogged({ ...first.options, cwd: root });
    if (keyOf(dogged.runtime.host.project) === key) return dogged;
    throw new DoggedError("unknown-project", `The project that was in ${root} is no longer there.`, {
      hint: `If it has moved, run \`${PROGRAM} list\` once in its new folder.`,
    });
  }

  async function open(key: string | null): Promise<Dogged> {
    if (key === null) return first;
    const listed = list()?.find((each) => each.key === key);
    if (!listed) {
      throw new DoggedError("unknown-project", "The dashboard has no such project.", {
        hint: `Go back to its first page. \`${PROGRAM} ui --all\` serves all of your projects.`,
      });
    }
    const earlier = await opened.get(key)?.catch(() => undefined);
    // What failed to open is tried again, and so is a project that has moved.
    if (earlier?.runtime.host.project.mainRoot === listed.root) return earlier;
    const opening = openAnew(listed);
    opened.set(key, opening);
    return opening;
  }

  return { first, list, open };
}
