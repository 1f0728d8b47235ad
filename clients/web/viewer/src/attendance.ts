// Keeps the page in its room: through drops, moves between nodes, restarts of the scene or of the server, and a missing token.
import { type Client, ClosedError, connect, ProtocolError, RefusedError } from "@kerf/client";
import { type Address, keepToken } from "./address.js";
import { askForToken, closeGate, setStatus, toast } from "./page/notices.js";

/** Every tick, so that slow motion and single steps show. A crowded room gets its nearest tiles first. */
const SUBSCRIPTION = { rate: 60, budget: 2e6 };
const RETRY_MILLISECONDS = { first: 250, most: 4000 };
const LOST = "Connection lost. Reconnecting…";
const MOVING = "The room is moving to another server…";

function socketUrl(): string {
    return new URL("ws", location.href).href.replace(/^http/, "ws");
}

/** Shows the gate, if trying again can't help. */
function endsForGood(error: unknown): boolean {
    const reason = error instanceof ClosedError ? error.reason : undefined;
    if (reason === "room_closed") closeGate("The room has been closed", "An admin has ended it.");
    else if (reason === "replaced") closeGate("You have joined from elsewhere", "Reload this page to play here.");
    else if (error instanceof ProtocolError) closeGate("The server can't be understood", error.message);
    else if (error instanceof RefusedError && error.place === "room" && error.code !== "rate_limited")
        closeGate("The room can't be joined", error.message);
    else return false;
    return true;
}

/** Runs `visit` for each connection in turn. That settles with the cause once its client has ended. */
export async function attend(address: Address, visit: (client: Client) => Promise<unknown>): Promise<void> {
    let { token } = address;
    let lost = false;
    /* The page's own node may be gone, so each visit starts where the last one ended. */
    let places = [socketUrl()];
    let wait = RETRY_MILLISECONDS.first;
    const showConnected = (connected: boolean, cause?: unknown): void => {
        const moving = cause instanceof ClosedError && cause.reason === "moved";
        setStatus(connected ? "" : moving ? MOVING : LOST);
        if (connected && lost) toast("Connected again");
        lost = !connected && !moving;
    };
    for (;;) {
        let end: unknown;
        try {
            const client = await connect(places[0], {
                room: address.room,
                role: address.role,
                token,
                subscribe: SUBSCRIPTION,
                connectTimeout: 30,
                rejoin: false,
            });
            showConnected(true);
            wait = RETRY_MILLISECONDS.first;
            client.on(
                "status",
                ({ status, error }) => status !== "closed" && showConnected(status === "connected", error),
            );
            end = await visit(client);
            places = [client.node, socketUrl()];
        } catch (error) {
            end = error;
            places.reverse();
        }
        if (endsForGood(end)) return;
        if (end instanceof RefusedError && end.code === "unauthorized") {
            token = await askForToken(
                token ? end.message : "Open the link that it printed, or make one with kerf token.",
            );
            keepToken(token);
        } else if (!(end instanceof ClosedError && end.reason === "restarted")) {
            showConnected(false);
            if (end instanceof RefusedError && end.place !== "resume") setStatus(`${end.message}. Trying again…`);
            await new Promise((resolve) => setTimeout(resolve, wait));
            wait = Math.min(2 * wait, RETRY_MILLISECONDS.most);
        }
    }
}
