// Preloaded into a process, to leave its peak resident memory, in kB, in the file that PEAK_FILE names.
const file = process.env.PEAK_FILE;
delete process.env.PEAK_FILE;
if (file) {
  process.on("exit", () => process.getBuiltinModule("fs").writeFileSync(file, String(process.resourceUsage().maxRSS)));
}
