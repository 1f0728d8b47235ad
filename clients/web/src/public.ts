// What the package exports in browsers and in Node alike.
export type * from "./api.js";
export type * from "./scene.js";
export type * from "./wire.js";
export * from "./errors.js";
