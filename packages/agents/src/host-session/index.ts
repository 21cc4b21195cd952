export { opencodeSessionDriver } from "../drivers/opencode-session.js";
export { appendRecord, readRecords, type SessionEnding, type SessionRecord } from "./records.js";
export { listTickets, mailboxOf, opencodeId, readTicket, type SessionTicket, ticketPath } from "./ticket.js";
