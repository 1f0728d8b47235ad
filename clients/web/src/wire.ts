// The messages on the wire, and the forms in which the client takes them.
import type * as wire from "./messages.generated.js";

export type * from "./messages.generated.js";

/** The same, but it takes lists that are read-only too, such as a body's position. */
export type Given<T> = T extends Uint8Array
    ? Uint8Array | ArrayBuffer
    : T extends object
      ? { readonly [Key in keyof T]: Given<T[Key]> }
      : T;

type OwnRequest = wire.HelloRequest | wire.GoodbyeRequest | wire.SubscribeRequest | wire.SetInterestRequest;

/** All that `Client.request` takes: the client sends the rest itself. */
export type GameRequest = Given<Exclude<wire.ClientMessage, OwnRequest>>;
export type Interest = Given<wire.InterestDef>;
export type PiecesEvent = wire.CutEvent | wire.CarvedEvent | wire.TornEvent;
