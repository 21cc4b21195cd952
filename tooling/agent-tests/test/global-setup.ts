export { installAgents as setup } from "../src/install.js";
