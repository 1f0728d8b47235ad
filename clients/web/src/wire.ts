// The messages on the wire, under the names that the client uses.
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Vec3 = [number, number, number];
export type Quat = [number, number, number, number];

export interface ServerMessage {
    type: string;
    [key: string]: unknown;
}
export type ClientMessage = ServerMessage;
export type OkMessage = ServerMessage;
export interface WelcomeMessage extends ServerMessage {
    client: number;
    room: string;
    role: string;
    tick_rate: number;
    character?: string;
}
export interface KerfEvent extends ServerMessage {
    event: string;
    tick: number;
}
export type InterestDef = Record<string, unknown>;
