// What the viewer tells its user: passing notes, the state of the connection, and why it can't go on.
import { ClosedError } from "@kerf/client";
import { byId, make, setText, shorten } from "./dom.js";

const MAX_TOASTS = 3;
const MAX_TOAST_LENGTH = 300;
const MILLISECONDS = { note: 4000, error: 8000, work: 600000 };

/** Returns a function that takes it away early. */
export function toast(text: string, kind: keyof typeof MILLISECONDS = "note"): () => void {
    const toasts = byId("toasts");
    const line = make("p", shorten(text, MAX_TOAST_LENGTH));
    line.className = kind;
    [...toasts.children].find((other) => other.textContent === line.textContent)?.remove();
    toasts.append(line);
    if (toasts.children.length > MAX_TOASTS) toasts.firstElementChild?.remove();
    setTimeout(() => line.remove(), MILLISECONDS[kind]);
    return () => line.remove();
}

/** For a promise's `catch`. The end of a connection has a notice of its own. */
export function complain(error: unknown): undefined {
    if (!(error instanceof ClosedError)) toast(error instanceof Error ? error.message : String(error), "error");
    return undefined;
}

/** It stays until the next; "" is none. */
export function setStatus(text: string): void {
    setText(byId("status"), text);
    document.body.classList.toggle("offline", text !== "");
}

/** A dialog that the user can't dismiss. */
export function closeGate(title: string, text: string): void {
    const gate = byId<HTMLDialogElement>("gate");
    setStatus("");
    setText(byId("gate-title"), title);
    setText(byId("gate-text"), text);
    gate.oncancel = (event) => event.preventDefault();
    gate.onclose = () => gate.showModal();
    if (!gate.open) gate.showModal();
}

export function askForToken(text: string): Promise<string> {
    const gate = byId<HTMLDialogElement>("gate");
    const input = byId<HTMLInputElement>("token");
    byId("gate-token").hidden = false;
    closeGate("This server needs a token", text);
    return new Promise((resolve) => {
        input.onkeydown = (event) => {
            if (event.key === "Enter") byId("enter").click();
        };
        byId("enter").onclick = () => {
            gate.onclose = null;
            gate.close();
            byId("gate-token").hidden = true;
            resolve(input.value.trim().replace(/.*#token=/, ""));
            input.value = "";
        };
    });
}
