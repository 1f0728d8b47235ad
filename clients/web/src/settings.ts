// A client's options, checked and with their defaults.
import type { ConnectOptions } from "./api.js";
import { UsageError } from "./errors.js";

export const LONGEST_TIMEOUT = 2_000_000; // seconds: about the most that a timer can wait
const LONGEST_DELAY = 10;
const OPTIONS: (keyof ConnectOptions)[] = [
    "room",
    "token",
    "role",
    "subscribe",
    "delay",
    "connectTimeout",
    "silenceTimeout",
    "reconnectTimeout",
    "rejoin",
    "maxMessageBytes",
    "maxWorldBytes",
    "signal",
];

type Limits = "connectTimeout" | "silenceTimeout" | "reconnectTimeout" | "maxMessageBytes" | "maxWorldBytes";
export type Settings = ConnectOptions & Required<Pick<ConnectOptions, Limits | "rejoin">>;

export function inRange(name: string, value: number, least: number, most: number): number {
    if (typeof value === "number" && value >= least && value <= most) return value;
    throw new UsageError(`${name} must be a number from ${least} to ${most}, not ${String(value)}`);
}

/** For callers without types, whose typos would otherwise pass unseen. */
export function checkNames(what: string, names: readonly string[], known: readonly string[]): void {
    const unknown = names.find((name) => !known.includes(name));
    if (unknown !== undefined) throw new UsageError(`there is no ${what} "${unknown}"; there are: ${known.join(", ")}`);
}

export function settingsOf(options: ConnectOptions): Settings {
    checkNames("option", Object.keys(options), OPTIONS);
    if (options.delay !== undefined) inRange("delay", options.delay, 0, LONGEST_DELAY);
    return {
        ...options,
        rejoin: options.rejoin ?? true,
        connectTimeout: inRange("connectTimeout", options.connectTimeout ?? 5, 0.001, LONGEST_TIMEOUT),
        silenceTimeout: inRange("silenceTimeout", options.silenceTimeout ?? 10, 0.001, Infinity),
        reconnectTimeout: inRange("reconnectTimeout", options.reconnectTimeout ?? 30, 0, Infinity),
        maxMessageBytes: inRange("maxMessageBytes", options.maxMessageBytes ?? 2 ** 28, 1024, 2 ** 30),
        maxWorldBytes: inRange("maxWorldBytes", options.maxWorldBytes ?? 2 ** 30, 1024, Infinity),
    };
}
