export function combinedPrompt(tasks: readonly { readonly id: string; readonly prompt: string }[]): string {
  const introduction =
    `Here are ${tasks.length} separate tasks. Do each as if it were the only one. Begin each answer with a line of ` +
    "its own, `=== ANSWER <id> ===`, where <id> is the task's id.";
  return [introduction, ...tasks.map(({ id, prompt }) => `=== TASK ${id} ===\n${prompt}`)].join("\n\n");
}

/** By id. An id that is answered twice has no answer, as one of the two may be a quotation. */
export function answersIn(text: string): Map<string, string> {
  const [, ...parts] = text.split(/^[*#` ]*=== ANSWER (\S+) ===[*` \r]*$/m);
  const answers = new Map<string, string>();
  for (let at = 0; at < parts.length; at += 2) {
    const [id = "", answer = ""] = parts.slice(at, at + 2);
    answers.set(id, answers.has(id) ? "" : answer.trim());
  }
  return answers;
}
