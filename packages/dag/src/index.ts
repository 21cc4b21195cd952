export type { CompileOptions } from "./compile/context.js";
export { type CompiledWorkflow, compileWorkflow } from "./compile/workflow.js";
export { InvalidWorkflowError, type Problem } from "./file/problem.js";
export { findWorkflow, isScriptFile } from "./file/source.js";
export type { Graph, GraphNode, Workflow } from "./graph.js";
export { dagPlugin } from "./plugin.js";
export type { DagRequest } from "./run/prepare.js";
export type { DagData, DagEvent, DagInput, NodeRecord, NodeStatus, Span } from "./run/state.js";
export type { NodeView } from "./run/view.js";
