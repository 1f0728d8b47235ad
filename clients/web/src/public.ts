// What the package exports in browsers and in Node alike.
export type * from "./api.js";
export type * from "./scene.js";
export type * from "./wire.js";
export * from "./errors.js";

// Three of a frame's types share their names with the wire's.
export type { MeshGroup, Projectile, SoftCap } from "./scene.js";
export type { MeshGroup as GroupState, Projectile as ProjectileState, SoftCap as SoftCapState } from "./wire.js";
