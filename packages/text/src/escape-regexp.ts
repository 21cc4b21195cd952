/** The source of a regular expression that matches exactly `text`. Node has `RegExp.escape` only from version 24. */
export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
