// The card on which an approval is given. It shows the files that the approval is bound to, and approves no others.
import type { PendingApproval, TreePair } from "@dogged/sdk";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Changes, Files } from "../change/changes.js";
import type { LineOptions } from "../change/lines.js";
import { call, useAction, useCall } from "../live/call.js";
import { hrefOf } from "../live/route.js";
import { useEventCount } from "../live/viewport.js";
import { dateTime, dotted } from "../model/format.js";
import type { View } from "../model/run.js";
import { Button, Fold, Pending, Problem, Section, Some, Text } from "../parts/basics.js";

/** Longer than the time between the two clicks of a double click. */
const SETTLING_MS = 700;

/** False for a moment after `layout` has changed, as a click then may be meant for what stood there before. */
function useSettled(layout: string): boolean {
  const [settled, setSettled] = useState<string | undefined>(undefined);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(layout), SETTLING_MS);
    return () => clearTimeout(timer);
  }, [layout]);
  return settled === layout;
}

interface CoveredProps extends LineOptions {
  readonly id: string;
  readonly trees: TreePair;
  onDrawn(): void;
}

function Covered({ id, trees, onDrawn, ...options }: CoveredProps): VNode {
  const { value, error } = useCall("changedFiles", { id, trees });
  useEffect(() => value && onDrawn(), [value]);
  if (!value) return <Pending error={error} />;
  return value.files.length > 0 ? <Files id={id} change={value} {...options} /> : <p class="muted">No file changed.</p>;
}

interface CardProps extends LineOptions {
  readonly view: View;
  readonly request: PendingApproval;
  /** Differs whenever the cards may have moved. */
  readonly layout: string;
  /** A card above this one that shows the same change. */
  readonly sameAs: string | undefined;
  /** Whether the change has been drawn, on this card or on that one. */
  readonly isDrawn: boolean;
  onDrawn(): void;
}

function Card({ view: { id, status }, request, layout, sameAs, isDrawn, onDrawn, ...options }: CardProps): VNode {
  const { node, message, tree, expiresAt } = request;
  const [comment, setComment] = useState("");
  const action = useAction();
  // A person who comes back to the window may have edited the files.
  const { value, error } = useCall("approval", { id, node }, `${tree} ${status} ${useEventCount("focus")}`);
  const trees = value?.trees?.after === tree ? value?.trees : undefined;
  const seen = useRef<string[]>([]);
  if (isDrawn && tree !== undefined && seen.current.at(-1) !== tree) seen.current.push(tree);
  const earlier = seen.current.findLast((other) => other !== tree) ?? trees?.earlier;
  const isShown = tree === undefined || (trees !== undefined && isDrawn);
  const isReady = useSettled(layout) && !action.busy;
  const Since = sameAs === undefined ? Section : Fold;
  const decide = (name: "approve" | "reject", { detail: clicks }: MouseEvent): void => {
    if (clicks > 1) return;
    action.perform((requestId) => call(name, { id, requestId, node, tree, comment: comment || undefined }));
  };
  return (
    <section class="approval" aria-label={`Approval of ${node}`}>
      <div class="notice warn ask">
        <div>
          <h2>{dotted(`${node} waits for your approval`, expiresAt && `until ${dateTime(expiresAt)}`)}</h2>
          <Text text={message} />
        </div>
        <div class="buttons">
          <input
            aria-label="Comment"
            placeholder="Comment (optional)"
            onInput={(event) => setComment(event.currentTarget.value)}
          />
          <Button text="Reject" disabled={!isReady} onClick={(event) => decide("reject", event)} />
          <Button
            text="Approve"
            class="primary"
            title={isShown ? undefined : "The change has not been loaded yet."}
            disabled={!isReady || !isShown}
            onClick={(event) => decide("approve", event)}
          />
        </div>
        <Problem error={action.error} />
      </div>
      {tree !== undefined && !trees && <Pending error={error} />}
      {trees && sameAs !== undefined && <p class="muted">It covers the same change as {sameAs}, above.</p>}
      {trees?.now && sameAs === undefined && (
        <Section title="Edited since this was asked">
          <p>This approval does not cover these edits. If you give it, the run looks at them before it goes on.</p>
          <Changes id={id} trees={{ before: trees.after, after: trees.now }} />
        </Section>
      )}
      {trees && earlier !== undefined && (
        <Since title="Changed since it was last shown">
          <Changes id={id} trees={{ before: earlier, after: trees.after }} />
        </Since>
      )}
      {trees && sameAs === undefined && (
        <Section title="All that you approve">
          {trees.lacks && (
            <p class="notice warn">
              The earlier run {trees.lacks} was removed. You approve its changes too, though they cannot be shown.
            </p>
          )}
          <Covered
            key={tree}
            {...{ id, ...options }}
            trees={{ before: trees.before, after: trees.after }}
            onDrawn={onDrawn}
          />
        </Section>
      )}
    </section>
  );
}

/** A card for each approval that the run waits for. */
export function Approvals({ view, ...options }: LineOptions & { view: View }): VNode {
  const { approvals } = view.overview;
  const layout = JSON.stringify(approvals.map(({ node, requestedAt }) => [node, requestedAt]));
  const [drawn, setDrawn] = useState<readonly string[]>([]);
  const changeOf = ({ tree, base, run }: PendingApproval): string => `${run} ${base} ${tree}`;
  return (
    <Some items={approvals} first={3}>
      {(request) => {
        const change = changeOf(request);
        const first = approvals.find((other) => changeOf(other) === change);
        return (
          <Card
            key={request.node}
            {...{ view, request, layout, ...options }}
            sameAs={first === request ? undefined : first?.node}
            isDrawn={drawn.includes(change)}
            onDrawn={() => setDrawn((earlier) => [...earlier, change])}
          />
        );
      }}
    </Some>
  );
}

/** For the other tabs, as an approval is given only where its change is shown. */
export function ApprovalsLink({ view: { id, overview } }: { view: View }): VNode | null {
  const [first, ...others] = overview.approvals;
  if (!first) return null;
  return (
    <p class="notice warn">
      {others.length > 0 ? `${first.node} and ${others.length} more wait` : `${first.node} waits`} for your approval.{" "}
      <a href={hrefOf({ run: id, tab: "review" })}>See the change, and decide</a>
    </p>
  );
}

/** Those that can no longer be given. */
export function ExpiredApprovals({ view: { overview } }: { view: View }): VNode {
  return (
    <Some items={overview.expired ?? []} first={3}>
      {({ node, message, expiresAt = 0 }) => (
        <section key={node} class="notice idle" aria-label={`Approval of ${node}`}>
          <h2>
            The approval of {node} expired on {dateTime(expiresAt)}
          </h2>
          <Text text={message} />
        </section>
      )}
    </Some>
  );
}
