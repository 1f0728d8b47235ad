// Everything that the client throws or rejects with.

/** The base of all the client's errors. */
export class KerfError extends Error {
    override name = "KerfError";
}

/** The server refused a request, and the world is unchanged. */
export class RefusedError extends KerfError {
    override name = "RefusedError";
    constructor(
        message: string,
        /** Such as `invalid`, `not_found`, `forbidden` or `unauthorized`. */
        readonly code: string,
        /** Such as `body.shape.radius`. */
        readonly place?: string,
    ) {
        super(message);
    }
}

/** The connection has ended. A request that was in flight may or may not have been applied. */
export class ClosedError extends KerfError {
    override name = "ClosedError";
    constructor(
        message: string,
        /** `closed` by the game, `unreachable`, `lost`, `forgotten`, or the reason in a `goodbye`, such as `moved`. */
        readonly reason: string,
        options?: { cause?: unknown },
    ) {
        super(message, options);
    }
}

/** No welcome, or no awaited notice, came in time. */
export class TimeoutError extends KerfError {
    override name = "TimeoutError";
}

/** The server sent nonsense, or more than a limit allows. It ends the client. */
export class ProtocolError extends KerfError {
    override name = "ProtocolError";
}

/** A call was not carried out: an option makes no sense, a request is too large, or too many are unanswered. */
export class UsageError extends KerfError {
    override name = "UsageError";
}
