// Drags turn the camera, and a tap tells of a body.
import type { Vector2 } from "three";
import { byId, setFacts, setText, shorten } from "../page/dom.js";
import type { Room } from "../room.js";
import type { View } from "../view.js";
import type { Tool } from "./tool.js";

const MAX_DATA_LENGTH = 2000;

export class Look implements Tool {
    readonly hint = "Drag to look around, or tap a body.";
    readonly cursor = "default";
    private chosen: number | undefined;

    constructor(
        private readonly room: Room,
        private readonly view: View,
    ) {}

    tap(point: Vector2): void {
        this.show(this.view.pick(point)?.id);
    }

    cancel(): void {
        this.show(undefined);
    }

    refresh(): void {
        if (this.chosen !== undefined && this.room.frame.removed.some(({ id }) => id === this.chosen))
            this.show(this.chosen);
    }

    private show(id: number | undefined): void {
        const { frame } = this.room;
        const body = id === undefined ? undefined : (frame.body(id) ?? frame.softBody(id));
        if (body || this.chosen !== undefined) this.view.stale = true;
        this.chosen = body?.id;
        this.view.picture.highlight(body?.kind === "body" && body.motion === "static" ? undefined : body?.id);
        byId("card").hidden = !body;
        if (!body) return;
        const facts: [string, string][] = [
            ["Id", String(body.id)],
            ["Kind", body.kind === "body" ? body.motion : body.type],
        ];
        if (body.material.name) facts.push(["Material", body.material.name]);
        if (body.mass) facts.push(["Mass", `${Number(body.mass.toPrecision(3))} kg`]);
        if (body.data !== undefined) facts.push(["Data", shorten(JSON.stringify(body.data), MAX_DATA_LENGTH)]);
        setText(byId("card-name"), body.name ?? "Unnamed");
        setFacts(byId("card-facts"), facts);
    }
}
