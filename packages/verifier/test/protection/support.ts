import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { onTestFinished } from "vitest";
import { type Protection, type ProtectionRequest, planProtection, reviewEdit } from "../../src/index.js";

export function plan(checks: string[], files: Record<string, string> = {}, more: Partial<ProtectionRequest> = {}) {
  const root = scratchDirectory(onTestFinished);
  writeFiles(root, files);
  return planProtection({ root, checks, checkDirectory: ".", protect: [], allowEdit: [], ...more }).protection;
}

export const review = (path: string, before?: string, after?: string, protection: Protection = plan(["true"])) =>
  reviewEdit({ path, before, after }, protection);

/** Fails if `from` is not there, so that a case cannot pass by changing nothing. */
export function swap(text: string, from: string, to: string) {
  if (!text.includes(from)) throw new Error(`The text lacks ${from}`);
  return text.replace(from, () => to);
}

/** An edit of a sample: text to append, or what to replace and with what. */
export const edited = (text: string, ...edit: string[]) =>
  edit.length === 1 ? text + edit[0] : swap(text, edit[0], edit[1]);

export const crlf = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
