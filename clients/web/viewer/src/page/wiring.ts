// The page's behaviour that needs no room: dialogs, the overlays' panel, shortcuts, and dragged files.
import { Vector2 } from "three";
import { isSpokenFor } from "../input/controls.js";
import { byId, setAttribute } from "./dom.js";

/** The button that each key presses. */
const SHORTCUTS = new Map([
    ...["look", "cut", "shoot", "throw", "grab", "walk", "drive"].map((id, i) => [String(i + 1), id] as const),
    ...Object.entries({ c: "scene", t: "slow", R: "restart", f: "frame", o: "overlays", m: "open", "?": "help" }),
]);

function wireDialogs(): void {
    for (const dialog of [byId<HTMLDialogElement>("scenes"), byId<HTMLDialogElement>("guide")]) {
        dialog.onclick = ({ target, clientX, clientY }) => {
            const { left, right, top, bottom } = dialog.getBoundingClientRect();
            const outside =
                target === dialog && (clientX < left || clientX > right || clientY < top || clientY > bottom);
            if (outside || (target as Element).closest(".close")) dialog.close();
        };
    }
    byId("help").onclick = () => byId<HTMLDialogElement>("guide").showModal();
    const showPanel = (shown: boolean): void => {
        byId("overlay-panel").hidden = !shown;
        setAttribute(byId("overlays"), "aria-expanded", shown);
    };
    byId("overlays").onclick = () => showPanel(Boolean(byId("overlay-panel").hidden));
    byId("view").addEventListener("pointerdown", () => showPanel(false));
    addEventListener("keydown", ({ key }) => key === "Escape" && showPanel(false));
}

function wireKeys(): void {
    addEventListener("keydown", (event) => {
        /* Some layouts need Shift for a digit. */
        const id = SHORTCUTS.get(/^Digit/.test(event.code) ? event.code.slice(-1) : event.key);
        if (!id || event.repeat || isSpokenFor(event) || /^Key[WASD]$/.test(event.code)) return;
        if (!byId(id).closest("[hidden]")) byId(id).click();
    });
    /* After a click, the keys are the scene's again. One by the keyboard leaves the focus where it is. */
    addEventListener("click", ({ detail, target }) => {
        if (detail && (target as Element).closest("button") && !document.querySelector("dialog[open]"))
            byId("view").focus();
    });
}

/** The stick is for fingers, and the crosshair for Enter. */
function noteInputs(): void {
    const { classList } = document.body;
    classList.toggle("by-touch", matchMedia("(pointer: coarse)").matches);
    addEventListener(
        "pointerdown",
        ({ pointerType }) => {
            classList.toggle("by-touch", pointerType !== "mouse");
            classList.remove("by-keys");
        },
        { capture: true },
    );
    addEventListener("keydown", ({ key }) => /^(Arrow|Tab|Enter)/.test(key) && classList.add("by-keys"));
}

/** `take` gets the files that are dropped or chosen, and where they were dropped. */
function wireFiles(take: (files: File[], point?: Vector2) => void): void {
    const input = byId<HTMLInputElement>("file");
    byId("open").onclick = () => input.click();
    input.onchange = () => {
        take([...(input.files ?? [])]);
        input.value = "";
    };
    addEventListener("dragover", (event) => {
        event.preventDefault();
        byId("drop").hidden = Boolean(byId("open").hidden) || !event.dataTransfer?.types.includes("Files");
    });
    addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || (byId("drop").hidden = true));
    addEventListener("drop", (event) => {
        event.preventDefault();
        byId("drop").hidden = true;
        take([...(event.dataTransfer?.files ?? [])], new Vector2(event.clientX, event.clientY));
    });
}

export function wirePage(takeFiles: (files: File[], point?: Vector2) => void): void {
    wireDialogs();
    wireKeys();
    noteInputs();
    wireFiles(takeFiles);
}
