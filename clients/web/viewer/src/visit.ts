// One stay in a room, from its welcome to the end of its client: ties the parts together, and runs each frame.
import type { Client, Entity, Frame, KerfEvent } from "@kerf/client";
import type { Vector2 } from "three";
import { Director } from "./camera/director.js";
import { Clouds } from "./clouds.js";
import { type Controls, isSpokenFor } from "./input/controls.js";
import { Gestures } from "./input/gestures.js";
import { Overlays } from "./overlays/overlays.js";
import { byId } from "./page/dom.js";
import { Header } from "./page/header.js";
import { complain, toast } from "./page/notices.js";
import { Timeline } from "./page/timeline.js";
import { Toolbar } from "./page/toolbar.js";
import { Room } from "./room.js";
import { addModels } from "./tools/models.js";
import type { View } from "./view.js";

export class Visit {
    readonly room: Room;
    readonly director: Director;
    private readonly header: Header;
    private readonly toolbar: Toolbar;
    private readonly gestures: Gestures;
    private readonly overlays: Overlays;
    private readonly timeline: Timeline | undefined;
    private readonly ended = new AbortController();
    private readonly clouds: Clouds;
    private ownPose: string | undefined;

    /** `keepsCamera` is for a scene that has only been restarted. */
    constructor(
        client: Client,
        private readonly view: View,
        private readonly controls: Controls,
        keepsCamera: boolean,
    ) {
        const room = (this.room = new Room(client));
        const { signal } = this.ended;
        const { recording } = client.welcome;
        view.picture.reset();
        view.picture.update(room.frame);
        view.stale = true;
        this.director = new Director(room, view);
        this.director.open(keepsCamera);
        this.director.update(controls, Infinity);
        this.header = new Header(room);
        this.toolbar = new Toolbar(room, view, () => this.director.frame());
        this.gestures = new Gestures(view, () => this.toolbar.tool, signal);
        this.overlays = new Overlays(room, view);
        this.clouds = new Clouds(room, view);
        this.timeline =
            recording && new Timeline(room, recording.first_tick, recording.last_tick, () => this.header.togglePause());
        byId("timeline").hidden = !recording;
        byId("open").hidden = !room.may("spawn");
        byId("frame").onclick = () => this.director.frame();
        client.on("refusal", (error) => room.ownBody && complain(error));
        client.on("event", (event) => this.hear(event));
        addEventListener("keydown", (event) => this.press(event), { signal });
        /* No frame runs in a hidden tab, so nothing there would let go or stop. */
        document.addEventListener("visibilitychange", () => this.letGo(), { signal });
    }

    addFiles(files: File[], point: Vector2 = this.view.middle): void {
        if (this.room.may("spawn")) void addModels(this.room, this.view, files, point);
        else if (files.length) toast("Only an admin of a live room may add a file.", "error");
    }

    advance(seconds: number): void {
        const { room, view, toolbar } = this;
        toolbar.pilot?.steer(this.controls, seconds);
        const before = { time: room.frame.time, animating: view.picture.animating };
        const frame = (room.frame = room.client.frame());
        view.picture.update(frame);
        this.clouds.update();
        const changed = this.hasChanged(frame);
        if (changed || (frame.time !== before.time && (before.animating || view.picture.animating))) view.stale = true;
        if (this.director.update(this.controls, seconds)) view.stale = true;
        if (view.stale) toolbar.tool.refresh?.();
        toolbar.update();
        this.overlays.update(changed);
        this.header.update();
        this.timeline?.update();
    }

    close(): void {
        this.ended.abort();
        this.toolbar.close();
        this.overlays.close();
        byId<HTMLDialogElement>("scenes").close();
    }

    private hasChanged(frame: Frame): boolean {
        /* A predicted body always counts as moved. */
        const own = this.room.ownBody;
        const ownPose = own?.character && [...own.position, ...own.rotation].map((value) => value.toFixed(4)).join();
        const ownMoved = ownPose !== this.ownPose;
        this.ownPose = ownPose;
        const moved = (entity: Entity): boolean => entity.moved && !(ownPose && entity === own);
        return (
            ownMoved ||
            frame.jumped ||
            frame.added.length + frame.removed.length + frame.events.length > 0 ||
            [frame.bodies, frame.softBodies, frame.projectiles].some((list) => list.some(moved))
        );
    }

    private letGo(): void {
        this.gestures.cancel();
        const { ownBody } = this.room;
        if (!document.hidden || !ownBody || !this.toolbar.pilot) return;
        const target = ownBody.id;
        this.room.tell(ownBody.character ? { type: "move", target } : { type: "drive", target, brake: 1 });
    }

    private hear(event: KerfEvent): void {
        if (event.event === "message") {
            const said = typeof event.data === "string" ? event.data : JSON.stringify(event.data);
            toast(`${event.from ?? "The game"}: ${said}`);
        } else if (
            (event.event === "joined" || event.event === "left") &&
            event.player !== this.room.client.welcome.player
        ) {
            toast(`${event.player} has ${event.event}`);
        }
    }

    private press(event: KeyboardEvent): void {
        if (event.repeat && event.key !== ".") return;
        if (isSpokenFor(event)) return;
        const { client, isAdmin } = this.room;
        if (event.key === "Enter") this.toolbar.tool.tap?.(this.view.middle, true);
        if (event.key === "Escape") this.gestures.cancel();
        if (event.key === "p" || (event.key === " " && !this.toolbar.pilot)) this.header.togglePause();
        if (event.key === "." && isAdmin && client.clock.paused) client.request({ type: "step" }).catch(complain);
    }
}
