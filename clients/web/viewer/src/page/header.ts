// The top of the page: the scene and its picker, the client's role, and the room's clock.
import type { Room } from "../room.js";
import { byId, make, setAttribute, setText, showPaused, titleOf } from "./dom.js";
import { complain } from "./notices.js";

const SLOW_MOTION = 0.2;

export class Header {
    private readonly standing: string;

    constructor(private readonly room: Room) {
        const { scene, room: name, role } = room.client.welcome;
        const inCharge = room.isAdmin && !room.isRecording;
        const title = scene ? titleOf(scene) : room.isRecording ? "Recording" : name === "default" ? "Scene" : name;
        setText(byId("scene-name"), title);
        document.title = `${title} · Kerf`;
        byId<HTMLButtonElement>("scene").disabled = !inCharge;
        byId("clock").hidden = !inCharge;
        byId("scene").onclick = () => this.pickScene().catch(complain);
        byId("restart").onclick = () => this.load(undefined);
        byId("pause").onclick = () => this.togglePause();
        byId("slow").onclick = () =>
            room.client
                .request({ type: "speed", speed: room.client.clock.speed < 1 ? 1 : SLOW_MOTION })
                .catch(complain);
        this.standing = role === "spectator" ? "Watching" : role === "player" ? "Playing" : "";
    }

    togglePause(): void {
        const { client } = this.room;
        if (this.room.isAdmin) client.request({ type: client.clock.paused ? "play" : "pause" }).catch(complain);
    }

    /** In each frame. */
    update(): void {
        const { paused, speed, pace } = this.room.client.clock;
        showPaused(byId("pause"), paused);
        setAttribute(byId("slow"), "aria-pressed", speed < 1);
        const clock = paused ? "Paused" : pace < 1 ? "Overloaded" : speed !== 1 ? `${speed}×` : "";
        const note = [this.standing, clock].filter(Boolean).join(" · ");
        setText(byId("role"), note);
        byId("role").hidden = !note;
    }

    private load(scene: string | undefined): void {
        this.room.client.request({ type: "load_scene", scene }).catch(complain);
    }

    private async pickScene(): Promise<void> {
        const { client } = this.room;
        const dialog = byId<HTMLDialogElement>("scenes");
        const { scenes = [] } = await client.request({ type: "list_scenes" });
        const buttons = scenes.map(({ name, meaning }) => {
            const button = make("button", make("strong", titleOf(name)), make("span", titleOf(meaning)));
            button.autofocus = name === client.welcome.scene;
            setAttribute(button, "aria-current", button.autofocus);
            button.onclick = () => {
                dialog.close();
                this.load(name);
            };
            return button;
        });
        byId("scene-list").replaceChildren(...buttons);
        if (!dialog.open) dialog.showModal();
    }
}
