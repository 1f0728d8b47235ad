// A link over a browser's WebSocket, or one that behaves like it.
import { ProtocolError } from "../errors.js";
import type { Link, LinkListener } from "./link.js";

export function linkOver(socket: WebSocket, listener: LinkListener, maxBytes: () => number): Link {
    let closed = false;
    const close = (): void => {
        closed = true;
        socket.close();
    };
    const end = (cause: Error): void => {
        if (closed) return;
        close();
        listener.close(cause);
    };
    socket.binaryType = "arraybuffer";
    socket.onopen = () => closed || listener.open();
    socket.onmessage = ({ data }) => {
        if (closed) return;
        if (typeof data === "string") end(new ProtocolError("the server sent text, and not Kerf's MessagePack"));
        else if (data.byteLength > maxBytes()) end(tooLong(maxBytes()));
        else listener.message(new Uint8Array(data));
    };
    // A browser keeps the cause to itself, but Node tells it.
    socket.onerror = (event) => {
        const cause = (event as { error?: Error & { code?: string } }).error;
        end(
            cause?.code === "WS_ERR_UNSUPPORTED_MESSAGE_LENGTH"
                ? tooLong(maxBytes())
                : (cause ??
                      new Error("the WebSocket failed: the server is down, or its --allow-origin lacks this page")),
        );
    };
    socket.onclose = ({ code }) => end(new Error(`the WebSocket closed with code ${code}`));
    return { send: (message) => closed || socket.send(message), close };
}

export function tooLong(limit: number): ProtocolError {
    return new ProtocolError(
        `the server sent a message of more than ${limit} bytes: it is not Kerf, or maxMessageBytes is too low`,
    );
}
