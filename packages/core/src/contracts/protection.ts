export { type Protection, protectionSchema } from "@dogged/verifier/schema";
