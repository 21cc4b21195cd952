export { createFleet, type Fleet, type Process } from "./fleet.js";
export { startServer, type TemporalServer } from "./server.js";
