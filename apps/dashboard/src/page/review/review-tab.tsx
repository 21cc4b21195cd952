// The same tab for every kind of run: it goes by the run's overview, and never by its kind.
import type { Finding, RunPart } from "@dogged/sdk";
import type { VNode } from "preact";
import { Changes } from "../change/changes.js";
import type { LineNote } from "../change/lines.js";
import { useCall } from "../live/call.js";
import { go, hrefOf, type Route } from "../live/route.js";
import { useEventCount } from "../live/viewport.js";
import { words } from "../model/format.js";
import type { Run, View } from "../model/run.js";
import { isActive } from "../model/status.js";
import { Badge, Button, Problem, Section, Text } from "../parts/basics.js";
import { Facts } from "../parts/facts.js";
import { Approvals } from "../views/approvals.js";
import { Concern, placeOf } from "../views/concerns.js";
import { CommentBar, commenting } from "./comments.js";
import { useDrafts } from "./drafts.js";
import { EvidenceLists, Undone, Unverified } from "./evidence.js";
import { NextStep } from "./next-step.js";

/** `focused` is the place of the one to scroll to. */
function concernNotes(concerns: readonly Finding[], focused: string | undefined): LineNote[] {
  return concerns.flatMap((concern, index) => {
    const { path, line, code, message } = concern;
    if (path === undefined) return [];
    const content = (
      <p class="notice warn" role="note">
        {message} <span class="muted">{code}</span>
      </p>
    );
    return [{ key: `concern ${index}`, path, side: "after", line, content, isFocused: placeOf(concern) === focused }];
  });
}

/** Goes through the parts that have something to review, one at a time. */
function PartPicker({ id, parts, part }: { id: string; parts: readonly RunPart[]; part: RunPart | undefined }): VNode {
  const choose = (chosen: string | undefined): void => go({ run: id, tab: "review", part: chosen });
  const at = part ? parts.indexOf(part) : -1;
  const next = parts[at + 1];
  return (
    <div class="buttons part-picker">
      <select
        aria-label="Task"
        value={part?.id ?? ""}
        onChange={(event) => choose(event.currentTarget.value || undefined)}
      >
        <option value="">All tasks together</option>
        {parts.map(({ id, title, status }) => (
          <option key={id} value={id}>
            {id} {title} ({words(status)})
          </option>
        ))}
      </select>
      <Button text="Previous task" disabled={!part} onClick={() => choose(parts[at - 1]?.id)} />
      <Button text={part ? "Next task" : "First task"} disabled={!next} onClick={() => choose(next?.id)} />
    </div>
  );
}

function PartHeading({ run, part }: { run: string; part: RunPart }): VNode {
  const { id, title, status, commit, message, concerns } = part;
  return (
    <section class="section" aria-label={`Task ${id}`}>
      <div class="titled">
        <h2>
          {id} {title}
        </h2>
        <Badge status={status} concerns={concerns.length} />
        {commit && <code class="muted">{commit.slice(0, 10)}</code>}
      </div>
      {message && <Text text={message} />}
      {concerns.map((concern, index) => (
        <Concern key={index} concern={concern} review={{ run, part: id }} />
      ))}
    </section>
  );
}

function LineageChoice({ view: { id, overview }, own }: { view: View; own: boolean }): VNode | null {
  const first = overview.lineage?.at(-1);
  if (first === undefined) return null;
  const other = hrefOf({ run: id, tab: "review", only: own ? undefined : "own" });
  return (
    <p class="muted">
      {own ? "This is only what this run changed." : `This is all the work from ${first} on.`}{" "}
      <a href={other}>{own ? "Show all the work" : "Show only this run's part"}</a>
    </p>
  );
}

export function ReviewTab({ run: { view }, route }: { run: Run; route: Route }): VNode {
  const { id, status, updatedAt, overview } = view;
  // A task that was ticked before the run began has no change in it.
  const parts = overview.parts?.filter(
    ({ commit, status }) => commit || /^(blocked|running|interrupted)$/.test(status),
  );
  const part = parts?.find((each) => each.id === route.part);
  const own = route.only === "own";
  // A person who comes back to the window may have edited the worktree.
  const version = `${updatedAt} ${useEventCount("focus")}`;
  const asked = { id, part: part?.id };
  const { value: review, error, stale } = useCall("review", asked, isActive(status) ? view.undone?.length : version);
  const drafts = useDrafts(view);
  const { notes = [], onComment } = commenting(drafts, part?.id);
  const options = { notes: [...concernNotes((part ?? view).concerns, route.file), ...notes], onComment };
  const approvals = overview.approvals.filter(({ node }) => !part || node === part.id);
  // An approval's card shows the exact files that it is bound to, which take the place of the change.
  const isCardsChange = approvals.some(({ tree }) => tree) && (part !== undefined || !parts?.length);
  // Of a run that changes no file, what there is to review is its result.
  const hasWork = !view.readOnly && view.size?.files !== 0;
  const found = stale ? undefined : review;
  return (
    <div class="stack review">
      <NextStep view={view} />
      <Facts facts={overview.facts.filter(({ links, isResult }) => links?.length || (isResult && !hasWork))} />
      {parts && parts.length > 0 && <PartPicker id={id} parts={parts} part={part} />}
      {part && <PartHeading run={id} part={part} />}
      <EvidenceLists evidence={part ? found?.evidence : view.evidence} />
      {!part && <Unverified view={view} />}
      <Problem error={error} />
      <Undone id={id} undone={found?.undone ?? []} />
      <Approvals view={{ ...view, overview: { ...overview, approvals } }} {...(isCardsChange && options)} />
      {found?.besides && !isCardsChange && !view.child && (
        <Section title="Also in its worktree">
          <p class="notice warn">
            No agent of this run made these edits. They may be yours, a check's or a cancelled follow-up's. Applying the
            run brings them too, and shipping it leaves them out.
          </p>
          <Changes id={id} trees={found.besides} />
        </Section>
      )}
      {!isCardsChange && (
        <Section title="The change">
          <LineageChoice view={view} own={own} />
          <Changes id={id} step={part?.id} own={own} version={view.worktree ? version : updatedAt} {...options} />
        </Section>
      )}
      <CommentBar view={view} part={part} drafts={drafts} />
    </div>
  );
}
