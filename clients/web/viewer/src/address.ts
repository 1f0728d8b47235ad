// What the page's address asks for after its #, which a browser sends to no server.
import type { Quality } from "./picture/picture.js";

export interface Address {
    token: string | undefined;
    room: string | undefined;
    role: "spectator" | "player" | "admin" | undefined;
    quality: Quality;
}

const TOKEN_KEY = "kerf token";

/** For this tab's reloads. False if the browser allows no storage. */
export function keepToken(token: string): boolean {
    try {
        sessionStorage.setItem(TOKEN_KEY, token);
        return true;
    } catch {
        return false;
    }
}

function keptToken(): string | undefined {
    try {
        return sessionStorage.getItem(TOKEN_KEY) ?? undefined;
    } catch {
        return undefined;
    }
}

/** Takes the token out of the address bar, where a screenshot would show it. */
export function readAddress(): Address {
    const asked = new URLSearchParams(location.hash.slice(1));
    const token = asked.get("token") || undefined;
    if (token && keepToken(token)) {
        asked.delete("token");
        history.replaceState(null, "", `${location.pathname}${location.search}${String(asked) && `#${asked}`}`);
    }
    return {
        token: token ?? keptToken(),
        room: asked.get("room") || undefined,
        role: (["spectator", "player", "admin"] as const).find((role) => role === asked.get("role")),
        quality: (["low", "medium", "high"] as const).find((quality) => quality === asked.get("quality")) ?? "auto",
    };
}
