// A swipe cuts what it crosses, as that stood on the screen.
import type { KerfEvent, Pieces } from "@kerf/client";
import { Sphere, Triangle, Vector2, Vector3 } from "three";
import { byId } from "../page/dom.js";
import { complain, toast } from "../page/notices.js";
import type { Room } from "../room.js";
import type { View } from "../view.js";
import { type Blade, bladesFor, bladeWithin } from "./blades.js";
import type { Tool } from "./tool.js";

const POWERS: Record<string, number> = { Knife: 1, Laser: 1000 };
const LEAST_STROKE_PIXELS = 12;
/** A blade grows by this share of its body's radius, so that a stroke that falls a little short still parts it. */
const FORGIVENESS = 0.3;
/** The m/s at which the sides part: so much for each metre of radius, up to a limit. */
const PUSH = { perMetre: 2.5, most: 1 };
/** The halves of a stroke through so few bodies are also prised open at the near edge, so that their faces show. */
const PRISING = { mostBodies: 3, shareOfPush: 0.85, leverInRadii: 0.6 };
/** Of a player's reach, which leaves room for its character to have moved. */
const USED_REACH = 0.9;

const OBSTACLES: Record<string, string> = {
    too_hard: "is too hard for this blade",
    not_cuttable: "can't be cut",
    too_large: "is too large to cut",
};

const pushFor = (radius: number): number => Math.min(PUSH.perMetre * radius, PUSH.most);

export class Cut implements Tool {
    readonly hint = "Swipe across something to slice it.";
    readonly cursor = "crosshair";
    readonly kinds: string[];
    kind = "Knife";
    private start: Vector2 | undefined;
    /** Those of the last stroke, until one of them is cut. */
    private targets = new Set<number | undefined>();
    private toPrise: Blade[] = [];

    constructor(
        private readonly room: Room,
        private readonly view: View,
    ) {
        this.kinds = room.isAdmin ? Object.keys(POWERS) : [];
        room.client.on("event", (event) => this.hear(event));
        room.client.on("pieces", (pieces) => this.prise(pieces));
    }

    press(point: Vector2): boolean {
        this.start = point;
        this.drag(point);
        return true;
    }

    drag(point: Vector2): void {
        if (!this.start) return;
        const ends = { x1: this.start.x, y1: this.start.y, x2: point.x, y2: point.y };
        for (const line of byId("stroke").children)
            for (const [name, value] of Object.entries(ends)) line.setAttribute(name, String(value));
        byId("stroke").classList.add("drawn");
    }

    release(point: Vector2): void {
        const from = this.start;
        this.cancel();
        if (!from || from.distanceTo(point) < LEAST_STROKE_PIXELS) return;
        const blades = bladesFor(this.view, this.room.frame, from, point, this.room.ownBody?.id);
        this.targets = new Set(blades.map(({ target }) => target));
        this.toPrise = this.room.isAdmin && blades.length <= PRISING.mostBodies ? blades : [];
        if (this.room.isAdmin) blades.forEach((blade) => this.swing(blade));
        else this.swingAsPlayer(blades, from, point);
    }

    tap(point: Vector2): void {
        const half = new Vector2(0, this.view.size.y / 3);
        this.press(point.clone().sub(half));
        this.drag(point.clone().add(half));
        this.release(point.clone().add(half));
    }

    cancel(): void {
        this.start = undefined;
        byId("stroke").classList.remove("drawn");
    }

    private swing({ corners, target, radius }: Blade): void {
        const push = pushFor(radius);
        const cut = { blade: corners, target, push, extend: FORGIVENESS * radius, power: POWERS[this.kind] };
        this.room.act({ type: "cut", ...cut, seen_tick: this.room.seenTick }).catch(complain);
    }

    private prise({ event, bodies }: Pieces): void {
        const blade = this.toPrise.find(({ target }) => target === event.body);
        if (!blade || bodies.length !== 2 || bodies.some(({ motion }) => motion !== "dynamic")) return;
        const [near, beside, far] = blade.corners.map((corner) => new Vector3(...corner));
        const normal = new Triangle(near, beside, far).getNormal(new Vector3());
        const centers = bodies.map(({ position }) => new Vector3(...position));
        const side = Math.sign(normal.dot(centers[0]) - normal.dot(centers[1]));
        const lever = this.view.picture.camera.position.clone().sub(blade.point).normalize();
        const lighter = Math.min(bodies[0].mass, bodies[1].mass);
        bodies.forEach(({ id, shape }, i) => {
            const strength = (i ? -side : side) * lighter * PRISING.shareOfPush * pushFor(blade.radius);
            const point = centers[i].addScaledVector(lever, PRISING.leverInRadii * shape.radius).toArray();
            this.room.tell({
                type: "impulse",
                target: id,
                impulse: normal.clone().multiplyScalar(strength).toArray(),
                point,
            });
        });
    }

    /** A player may cut only so often, so the nearest body is the one. */
    private swingAsPlayer(blades: Blade[], from: Vector2, to: Vector2): void {
        const { room } = this;
        if (!blades.length || !room.ownBody) return;
        const reach = new Sphere(new Vector3(...room.ownBody.position), USED_REACH * (room.client.welcome.reach ?? 0));
        const [{ target, point }] = blades.sort(
            (a, b) => reach.distanceToPoint(a.point) - reach.distanceToPoint(b.point),
        );
        const blade = reach.containsPoint(point) ? bladeWithin(reach, this.view, from, to) : undefined;
        if (blade) room.act({ type: "cut", blade, target, seen_tick: room.seenTick }).catch(complain);
        else toast("That is out of reach. Go closer.");
    }

    private hear(event: KerfEvent): void {
        if (event.event === "cut" && this.targets.has(event.body)) this.targets.clear();
        if (event.event !== "cut_blocked" || !this.targets.has(event.body)) return;
        const { body, reason = "" } = event;
        if (reason === "not_cuttable" && this.targets.size > 1) return;
        this.targets.delete(body);
        const name = this.room.frame.body(body)?.name;
        const advice = reason === "too_hard" && this.kind === "Knife" && this.kinds.length ? " Try the laser." : "";
        toast(`${name ? `“${name}”` : "That"} ${OBSTACLES[reason] ?? "withstood the cut"}.${advice}`);
    }
}
