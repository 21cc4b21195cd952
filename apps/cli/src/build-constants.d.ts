/** `commandSpecs` of the built-in operations, worked out by the build, so that help and usage errors load no plugin. */
declare const BUILT_IN_COMMANDS: readonly import("@dogged/sdk").CommandSpec[];
declare const DOGGED_VERSION: string;
