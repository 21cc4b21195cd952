import { clip } from "@dogged/text";
import type { ListEntry } from "../format.js";
import { textOf } from "./lines.js";
import type { Box, Section } from "./outline.js";

const MAX_PROSE = 1500;
const MAX_HEADING = 300;

type Place = Required<Pick<ListEntry, "section" | "context" | "note">>;

/** The file's title: its first heading, if that is the only one of the first rank. */
export function titleOf([first, ...rest]: readonly Section[]): Section | undefined {
  return first?.level === 1 && !rest.some(({ level }) => level === 1) ? first : undefined;
}

/** Gives a function that tells the headings above a box, and their prose. */
export function placeFinder(title: Section | undefined): (box: Box) => Place {
  const prose = new Map<Section, string>();
  const proseOf = (section: Section): string => {
    if (!prose.has(section)) prose.set(section, clip(textOf(section.prose), MAX_PROSE));
    return prose.get(section) ?? "";
  };
  const joined = (sections: readonly Section[]): string => sections.map(proseOf).filter(Boolean).join("\n\n");
  const places = new Map<readonly Section[], Place>();
  return ({ sections, labels }) => {
    let place = places.get(sections);
    if (!place) {
      const inner = sections.filter((section) => section.level > 0 && section !== title);
      const context = joined(sections);
      // What the top of a file with sections says of tests is not said of any one task.
      const note = inner.length > 0 ? joined(inner) : `${clip(title?.title ?? "", MAX_HEADING)}\n${context}`;
      place = { section: inner.map((section) => clip(section.title, MAX_HEADING)), context, note };
      places.set(sections, place);
    }
    const section = place.section.concat(labels.map((label) => clip(label, MAX_HEADING)));
    return { section, context: place.context, note: place.note };
  };
}
