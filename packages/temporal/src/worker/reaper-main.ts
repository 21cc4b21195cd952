// Ends the agents of a worker that has died. Nobody could collect their work, and they would go on spending.
// The worker holds the other end of stdin.
process.stdin.resume().once("close", async () => {
  const { clearWorkerDirectory } = await import("./directory.js");
  const [, , directory] = process.argv;
  if (directory) await clearWorkerDirectory(directory);
});
