// Buttons and forms for the operations of plugins, made from their definitions.
import type { FieldSpec } from "@dogged/sdk";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Form, FormResult } from "../../server/calls.js";
import { post, useAction, useLoad } from "../live/call.js";
import { hrefOf } from "../live/route.js";
import { capitalized } from "../model/format.js";
import { Button, Fold, Problem, Text } from "../parts/basics.js";
import { Dialog } from "../parts/dialog.js";

const titleOf = (name: string): string => capitalized(name.replace(/-|(?=[A-Z])/g, " ").toLowerCase());

function Field({ field }: { field: FieldSpec }): VNode {
  const { path, description, required, type, many, choices } = field;
  const [name, usual] = [path.join("."), field.default];
  const given = { id: name, name, required, placeholder: usual === undefined ? "" : String(usual) };
  const options = type === "boolean" && !many ? ["true", "false"] : !many && choices;
  return (
    <label for={name}>
      {titleOf(path.filter((key) => key !== "limits").join(" "))}
      {options ? (
        <select id={name} name={name} required={required}>
          <option value="">{given.placeholder && `Default: ${given.placeholder}`}</option>
          {options.map((option) => (
            <option key={option}>{option}</option>
          ))}
        </select>
      ) : many ? (
        <textarea {...given} rows={3} placeholder={`One ${many === "pairs" ? "KEY=VALUE " : ""}on each line`} />
      ) : (
        <input {...given} />
      )}
      <small class="muted">{description}</small>
    </label>
  );
}

function FormDialog({ form, id, onClose }: { form: Form; id: string | undefined; onClose(): void }): VNode {
  const { name, description, runField = "", fields } = form;
  const action = useAction();
  const [said, setSaid] = useState<string | undefined>(undefined);
  const submit = (typed: Readonly<Record<string, string>>): void =>
    action.perform(
      (requestId) => post<FormResult>(`form/${name}`, { ...typed, [runField]: id, requestId }, id),
      ({ run, text }) => {
        if (run === undefined) return setSaid(text);
        onClose();
        if (run !== id) location.assign(hrefOf({ run }));
      },
    );
  const shown = fields.filter(({ path }) => path[0] !== runField && path[0] !== "requestId");
  const [limits, own] = [true, false].map((isLimit) => (
    <div key={isLimit} class="fields">
      {shown.flatMap((field) =>
        (field.group === "Limits") === isLimit ? <Field key={field.flag} field={field} /> : [],
      )}
    </div>
  ));
  return (
    <Dialog title={titleOf(name)} confirm={titleOf(name)} action={action} onSubmit={submit} onClose={onClose}>
      <p class="muted">{description}</p>
      {own}
      {shown.some(({ group }) => group === "Limits") && <Fold title="Limits">{limits}</Fold>}
      {said !== undefined && (
        <div class="notice idle" role="status" aria-label="Result" ref={(box) => box?.scrollIntoView()}>
          <Text text={said} />
        </div>
      )}
    </Dialog>
  );
}

/** With `id`, the forms among `names` for that run. Without it, those that are about no run. */
export function FormButtons({ id, names }: { id?: string; names?: readonly string[] }): VNode {
  const { value: forms = [], error } = useLoad("forms", () => post<Form[]>("forms", {}));
  const [open, setOpen] = useState<Form | undefined>(undefined);
  const offered = forms.filter(({ name, runField }) => (names ? runField && names.includes(name) : !runField));
  return (
    <>
      {offered.map((form) => (
        <Button text={titleOf(form.name)} key={form.name} title={form.description} onClick={() => setOpen(form)} />
      ))}
      <Problem error={error} />
      {open && <FormDialog form={open} id={id} onClose={() => setOpen(undefined)} />}
    </>
  );
}
