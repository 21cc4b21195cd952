// The buttons that take reviewed work further. An approval has its own, on its card.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { CallResult } from "../../server/calls.js";
import { call, useAction } from "../live/call.js";
import { counted } from "../model/format.js";
import { offers, type View } from "../model/run.js";
import { isFinal } from "../model/status.js";
import { Button, Problem, Text } from "../parts/basics.js";
import { Dialog } from "../parts/dialog.js";

interface DialogProps {
  readonly view: View;
  onClose(): void;
}

function ShipDialog({ view: { id, outstanding }, onClose }: DialogProps): VNode {
  const action = useAction();
  const isCommitted = outstanding?.work === "merge";
  const ship = ({ branch = "", pr = "" }): void =>
    action.perform(
      () => call("ship", { id, branch: branch.trim() || undefined, pr: isCommitted || pr !== "" }),
      onClose,
    );
  return (
    <Dialog title="Ship the work" confirm="Ship" action={action} onSubmit={ship} onClose={onClose}>
      {isCommitted ? (
        <p>The work is committed already. Dogged pushes its branch, and opens a pull request.</p>
      ) : (
        <>
          <p>Dogged commits this change to a branch, once the checks pass on it there. Your files stay as they are.</p>
          <label class="section">
            Branch
            <input name="branch" placeholder={`dogged/${id}`} />
          </label>
          <label class="choice">
            <input type="checkbox" name="pr" /> Push it, and open a pull request
          </label>
        </>
      )}
    </Dialog>
  );
}

function ForceDialog({ view: { id }, onClose }: DialogProps): VNode {
  const action = useAction();
  const force = ({ reason = "" }): void => action.perform(() => call("force", { id, to: "complete", reason }), onClose);
  return (
    <Dialog title="Force it to succeed" confirm="Force" danger action={action} onSubmit={force} onClose={onClose}>
      <p>You accept the work as it is, though its checks have not. The record says that it was forced.</p>
      <textarea name="reason" aria-label="Reason" placeholder="Why, for the record" rows={3} required />
    </Dialog>
  );
}

type Applied = CallResult<"apply">;
type ApplyOptions = { keep?: boolean; force?: boolean };

function ApplyResult({
  result,
  busy,
  apply,
}: {
  result: Applied;
  busy: boolean;
  apply(options: ApplyOptions): void;
}): VNode {
  const { applied, conflicts, refused } = result;
  const done = `Applied ${counted(applied.length, "file")}.`;
  const sides = conflicts.map(
    ({ path, theirsAt }) => `${path}: the run ${theirsAt ? `has ${theirsAt}` : "deleted it"}`,
  );
  const isStopped = refused !== undefined || conflicts.length > 0;
  return (
    <div class={`notice ${isStopped ? "warn" : "good"}`} role="status" aria-label="Result">
      {!isStopped && done}
      {refused !== undefined && (
        <>
          <Text text={`Not applied. ${refused}`} />
          <Button text="Apply without the checks" disabled={busy} onClick={() => apply({ force: true })} />
        </>
      )}
      {refused === undefined && conflicts.length > 0 && (
        <>
          <p>{done} These conflict, and your side of each is untouched. Merge them by hand, then apply again.</p>
          <Text text={sides.join("\n")} code />
          <Button text="Keep my files as they are" disabled={busy} onClick={() => apply({ keep: true })} />
        </>
      )}
    </div>
  );
}

const ADVICE = {
  apply: "If the change is right, apply it to your files, or ship it to a branch.",
  ship: "The work is in your files, and not committed.",
};

function standing(view: View): string {
  const work = view.outstanding?.work;
  if (work && work !== "merge") return ADVICE[work];
  if (offers(view, "force")) return "The checks have not accepted this work.";
  const ending = isFinal(view.status) ? view.message : undefined;
  const worktree = offers(view, "apply") && "Its worktree can still be applied to your files.";
  return [ending, worktree].filter(Boolean).join(" ");
}

export function NextStep({ view }: { view: View }): VNode {
  const [open, setOpen] = useState<"ship" | "force" | undefined>(undefined);
  const [result, setResult] = useState<Applied | undefined>(undefined);
  const action = useAction();
  const apply = (options: ApplyOptions = {}): void =>
    action.perform(() => call("apply", { id: view.id, ...options }), setResult);
  const { work } = view.outstanding ?? {};
  const said = standing(view);
  const Open = open && { ship: ShipDialog, force: ForceDialog }[open];
  return (
    <>
      {said && (
        <section class="card next-step" aria-label="Next step">
          <p>{said}</p>
          <div class="buttons">
            {offers(view, "force") && <Button text="Force" onClick={() => setOpen("force")} />}
            {offers(view, "ship") && (
              <Button
                text={work === "merge" ? "Open a pull request" : "Ship"}
                class={work === "ship" ? "primary" : ""}
                onClick={() => setOpen("ship")}
              />
            )}
            {offers(view, "apply") && (
              <Button
                text="Apply"
                {...(action.busy && { icon: "busy" })}
                class={work === "apply" ? "primary" : ""}
                aria-disabled={action.busy}
                onClick={() => apply()}
              />
            )}
          </div>
        </section>
      )}
      <Problem error={action.error} />
      {result && <ApplyResult result={result} busy={action.busy} apply={apply} />}
      {Open && <Open view={view} onClose={() => setOpen(undefined)} />}
    </>
  );
}
