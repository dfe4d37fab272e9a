/** The worker's script, which building/pages.ts puts in. */
declare const WORKER_SOURCE: string;

declare module "*.css";
