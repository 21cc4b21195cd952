/** How one field of an input is offered, where its name and its schema do not say enough. */
export interface FieldOptions {
  /** Such as `--check <cmd>` or `-m, --comment <text>`. With `false`, only the SDK and the page can give it. */
  readonly flag?: string | false;
  /** For an argument: a flag, such as `--file <file>`, that names a file to read it from. `-` then stands for stdin. */
  readonly fileFlag?: string;
  /** The heading that the flag has in the command's help. */
  readonly group?: string;
  /** A field that cannot be given with it. */
  readonly conflicts?: string;
  /** For `KEY=VALUE` flags: what joins the values of a repeated key. Without it, the last one counts. */
  readonly join?: string;
  /** Its name in the hosts' tool. With `false`, a chat cannot give it. */
  readonly toolName?: string | false;
  /** It holds shell commands. The page can never give it, and a host asks for it as it does for any command. */
  readonly shell?: boolean;
}
