// Messages to and from MessagePack.
import { Decoder, encode } from "@msgpack/msgpack";
import { ProtocolError, UsageError } from "../errors.js";

const MAX_REQUEST_DEPTH = 32;
const MAX_REQUEST_VALUES = 2_000_000;
const MAX_VALUES = 1 << 25; // in a message: a state with millions of triangles has fewer

/** For the type bytes 0xc0 to 0xdf: the bytes of the length that follows, and the bytes of fixed size after that. */
const LENGTH_BYTES = [0, 0, 0, 0, 1, 2, 4, 1, 2, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 2, 4, 2, 4];
const FIXED_BYTES = [0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 4, 8, 1, 2, 4, 8, 1, 2, 4, 8, 2, 3, 5, 9, 17, 0, 0, 0, 0, 0, 0, 0];

/** The library reserves memory for whatever a list's header promises, so first see that it is all there. */
function checkLengths(bytes: Uint8Array): void {
    for (let at = 0, owed = 1, values = 0; owed; owed--) {
        if (owed > bytes.length - at) throw new Error("it ends too soon");
        if (++values > MAX_VALUES) throw new Error(`it has more than ${MAX_VALUES} values`);
        const type = bytes[at++];
        if (type < 0x80 || type >= 0xe0) continue;
        if (type < 0xa0) owed += (type & 15) * (type < 0x90 ? 2 : 1);
        else if (type < 0xc0) at += type & 31;
        else {
            let length = 0;
            for (let left = LENGTH_BYTES[type - 0xc0]; left; left--) length = 256 * length + (bytes[at++] ?? 0);
            if (type >= 0xdc) owed += length * (type >= 0xde ? 2 : 1);
            else at += length + FIXED_BYTES[type - 0xc0];
        }
    }
}

// The library refuses the key __proto__, which any client may put in its `data`. So it is read under a name that no
// UTF-8 can spell, and then made an ordinary key, as JSON.parse would.
const PROTO = "__proto__";
const DISGUISE = "\ud800proto";
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
let disguised = false;

const decoder = new Decoder({
    keyDecoder: {
        canBeCached: (length) => length === PROTO.length,
        decode(bytes, offset, length) {
            const key = utf8.decode(bytes.subarray(offset, offset + length));
            disguised ||= key === PROTO;
            return key === PROTO ? DISGUISE : key;
        },
    },
});

function unmask(value: unknown): void {
    if (typeof value !== "object" || !value || ArrayBuffer.isView(value)) return;
    Object.values(value).forEach(unmask);
    const key = Object.getOwnPropertyDescriptor(value, DISGUISE);
    if (key && Reflect.deleteProperty(value, DISGUISE)) Object.defineProperty(value, PROTO, key);
}

export function decodeMessage(bytes: Uint8Array): unknown {
    try {
        checkLengths(bytes);
        disguised = false;
        const message = decoder.decode(bytes);
        if (disguised) unmask(message);
        return message;
    } catch (cause) {
        throw new ProtocolError(`the server sent something that is not Kerf's protocol: ${messageOf(cause)}`, {
            cause,
        });
    }
}

/**
 * A copy in which typed arrays of numbers are lists. What is past the server's limits, or has text that is not UTF-8,
 * throws, with `path` at the place.
 */
function sendable(value: unknown, walk: { path: (string | number)[]; values: number }): unknown {
    if (++walk.values > MAX_REQUEST_VALUES)
        throw new Error(`it holds more than the limit of ${MAX_REQUEST_VALUES} values`);
    if (typeof value === "string" && (value.includes("\0") || /\p{Surrogate}/u.test(value)))
        throw new Error("text must hold no zero, and no half of a surrogate pair");
    if (typeof value !== "object" || !value || value instanceof Uint8Array || value instanceof DataView) return value;
    if (value instanceof ArrayBuffer) return new Uint8Array(value);
    if (walk.path.length === MAX_REQUEST_DEPTH)
        throw new Error(`it nests deeper than the limit of ${MAX_REQUEST_DEPTH}`);
    if (value instanceof Map || value instanceof Set || value instanceof Date)
        throw new Error("give a plain object or a list");
    const inner = (item: unknown, key: string | number): unknown => {
        walk.path.push(key);
        const copy = sendable(item, walk);
        walk.path.pop();
        return copy;
    };
    if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as ArrayLike<unknown>, inner);
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    return Object.fromEntries(entries.map(([key, item]) => [inner(key, key), inner(item, key)]));
}

export function encodeMessage(message: object): Uint8Array {
    const path: (string | number)[] = [];
    try {
        return encode(sendable(message, { path, values: 0 }), { initialBufferSize: 256 });
    } catch (cause) {
        const place = path
            .map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`))
            .join("")
            .slice(1);
        throw new UsageError(`${place || "the request"} can't be sent: ${messageOf(cause)}`, { cause });
    }
}

export function messageOf(cause: unknown): string {
    return cause instanceof Error ? cause.message : String(cause);
}
