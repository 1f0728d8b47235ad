// The tools that this client may use, the one in its hand, and whether it walks or drives.
import { startDriving } from "../pilots/driver.js";
import type { Pilot } from "../pilots/pilot.js";
import { startWalking } from "../pilots/walker.js";
import type { Room } from "../room.js";
import { Armoury } from "../tools/armoury.js";
import { Cut } from "../tools/cut.js";
import { Grab } from "../tools/grab.js";
import { Look } from "../tools/look.js";
import { Shoot } from "../tools/shoot.js";
import { Throw } from "../tools/throw.js";
import type { Tool } from "../tools/tool.js";
import type { View } from "../view.js";
import { byId, make, setAttribute, setText, titleOf } from "./dom.js";
import { complain } from "./notices.js";

const TOOLS = ["look", "cut", "shoot", "throw", "grab"] as const;
const WAYS = ["walk", "drive"] as const;
type ToolName = (typeof TOOLS)[number];
type Way = (typeof WAYS)[number];

/** It stays in hand from one scene to the next. */
let favourite: ToolName = "cut";

export class Toolbar {
    tool: Tool;
    pilot: Pilot | undefined;
    private readonly tools: Record<ToolName, Tool | undefined>;
    private way: Way | undefined;
    private boarding = false;
    private closed = false;

    /** `onStop` is called when the user has stopped walking or driving. */
    constructor(
        private readonly room: Room,
        private readonly view: View,
        private readonly onStop: () => void,
    ) {
        const armoury = new Armoury(room);
        const armed = room.may("fire") && (room.isAdmin || armoury.own.length > 0);
        this.tool = new Look(room, view);
        this.tools = {
            look: this.tool,
            cut: room.may("cut") ? new Cut(room, view) : undefined,
            shoot: armed ? new Shoot(room, view, armoury) : undefined,
            throw: armed ? new Throw(room, view, armoury) : undefined,
            grab: room.may("grab") ? new Grab(room, view) : undefined,
        };
        for (const name of TOOLS) {
            byId(name).hidden = !this.tools[name];
            byId(name).onclick = () => this.choose((favourite = name));
        }
        for (const way of WAYS) {
            byId(way).hidden = !room.isAdmin || room.isRecording;
            byId(way).onclick = () => void this.travel(way === this.way ? undefined : way);
        }
        byId("tools").hidden = !TOOLS.some((name) => name !== "look" && this.tools[name]);
        this.choose(this.tools[favourite] ? favourite : "look");
        armoury.takeStock().then(() => this.show(), complain);
    }

    /** In each frame. A player always steers its character, once that is there. */
    update(): void {
        const { room, pilot } = this;
        const way = room.ownBody?.character ? "walk" : "drive";
        if (room.client.welcome.character && room.ownBody && !this.way && room.may(way === "walk" ? "move" : "drive"))
            void this.travel(way);
        const lost = room.frame.removed.some(({ id }) => id === pilot?.target) && !room.ownBody;
        if (lost) void this.travel(undefined);
    }

    close(): void {
        this.closed = true;
        this.tool.cancel?.();
        this.pilot?.stop();
    }

    private choose(name: ToolName): void {
        this.tool.cancel?.();
        this.tool = this.tools[name] ?? this.tool;
        this.show();
    }

    private async travel(way: Way | undefined): Promise<void> {
        if (this.boarding) return;
        const { room, view } = this;
        this.pilot?.stop();
        this.pilot = undefined;
        this.way = way;
        this.boarding = true;
        if (way) this.pilot = await (way === "walk" ? startWalking : startDriving)(room, view).catch(complain);
        this.boarding = false;
        if (this.closed) return;
        room.steered = this.pilot?.target ?? room.client.welcome.character;
        if (this.pilot) {
            room.warnIfPaused();
            const narrowness = Math.sqrt(Math.max(view.size.y / view.size.x, 1));
            Object.assign(view.orbit.goal, { distance: this.pilot.distance * narrowness, pitch: 0.3 });
            view.canvas.focus();
            this.choose("look");
        } else {
            if (room.isAdmin) this.way = undefined;
            this.onStop();
            this.choose(favourite);
        }
    }

    private show(): void {
        if (this.closed) return;
        const { tool, pilot } = this;
        for (const name of TOOLS) setAttribute(byId(name), "aria-pressed", this.tools[name] === tool);
        for (const way of WAYS) setAttribute(byId(way), "aria-pressed", way === this.way);
        const byKeys = pilot && tool === this.tools.look && !document.body.classList.contains("by-touch");
        setText(byId("hint"), byKeys ? pilot.hint : tool.hint);
        this.view.canvas.style.cursor = tool.cursor;
        byId("steering").hidden = !pilot;
        setText(byId("action"), pilot?.action ?? "");
        const buttons = (tool.kinds ?? []).map((kind) => make("button", titleOf(kind)));
        const press = (): void =>
            buttons.forEach((button, i) => setAttribute(button, "aria-pressed", tool.kinds?.[i] === tool.kind));
        buttons.forEach((button, i) =>
            button.addEventListener("click", () => {
                tool.kind = tool.kinds?.[i];
                press();
            }),
        );
        press();
        byId("options").replaceChildren(...buttons);
        byId("options").hidden = buttons.length < 2;
    }
}
