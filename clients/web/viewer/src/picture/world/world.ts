// Keeps the solids in step with the SDK's frames.
import type { Body, Frame, Joint, SoftBody } from "@kerf/client";
import { Box3, Color } from "three";
import type { ColorRepresentation, Ray } from "three";
import { random } from "../noise.js";
import type { Solid, Solids } from "../solids/solids.js";
import { addApron } from "./apron.js";
import { BodyView } from "./body.js";
import { JointView } from "./joint.js";
import { pick } from "./picking.js";
import type { Pick } from "./picking.js";
import { Roster } from "./roster.js";
import { Models } from "./shapes.js";
import { SoftBodyView } from "./soft_body.js";

export type View = BodyView | SoftBodyView;
export type Tint = (id: number) => ColorRepresentation | undefined;

const HIGHLIGHT = new Color(1, 0.9, 0.65);
const TINT_SHARE = 0.75;
const color = new Color();

export class World {
    /** The widest ground. */
    ground: BodyView | undefined;
    /** Whether anything static has been seen, or nothing at all. If not, the scene is taken to be in space. */
    earthly = true;
    private anchored = false;
    private apron: Solid | undefined;
    private readonly models = new Models();
    private readonly bodies: Roster<Body, BodyView>;
    private readonly softBodies: Roster<SoftBody, SoftBodyView>;
    private readonly joints: Roster<Joint, JointView>;
    private readonly byId = new Map<number, View>();
    /** For the pieces that this frame brings. */
    private readonly heirs = new Map<number, number>();
    private tinted: Tint | undefined;
    private highlighted: number | undefined;
    private hidden: number | undefined;
    private changed = false;

    constructor(private readonly solids: Solids) {
        this.bodies = new Roster((body) =>
            this.enter(new BodyView(solids, body, this.models.of(body), this.seedOf(body.id))),
        );
        this.softBodies = new Roster((body) => this.enter(new SoftBodyView(solids, body, this.seedOf(body.id))));
        this.joints = new Roster(
            () => new JointView(solids),
            (joint) => joint.id,
        );
    }

    view(id: number | undefined): View | undefined {
        return id === undefined ? undefined : this.byId.get(id);
    }

    update(frame: Frame): void {
        for (const event of frame.events)
            if (event.event === "cut" || event.event === "carved" || event.event === "torn")
                for (const piece of event.pieces) this.heirs.set(piece, this.seedOf(event.body));
        this.show(frame.bodies, frame.softBodies, frame.joints);
        this.heirs.clear();
        if (this.tinted) this.tint(this.tinted);
    }

    clear(): void {
        this.anchored = false;
        this.show([], [], []);
    }

    /** Of all but the ground and what nothing collides with. */
    bounds(): Box3 {
        const bounds = new Box3();
        for (const view of this.byId.values())
            if (!(view instanceof BodyView) || (!view.ground && view.body.collidesWith !== 0))
                bounds.union(view.bounds());
        return bounds;
    }

    /** `through` is a body that hides nothing. */
    pick(ray: Ray, through?: number): Pick | undefined {
        const bodies = Array.from(this.bodies.views(), (view) => view.body);
        const solid = bodies.filter((body) => !body.sensor && body.id !== this.hidden && body.id !== through);
        return pick(
            ray,
            solid,
            Array.from(this.softBodies.views(), (view) => view.body),
        );
    }

    tint(tint: Tint | undefined): void {
        this.tinted = tint;
        for (const view of this.byId.values()) this.dress(view);
    }

    highlight(id: number | undefined): void {
        const before = this.view(this.highlighted);
        this.highlighted = id;
        for (const view of [before, this.view(id)]) if (view) this.dress(view);
    }

    hide(id: number | undefined): void {
        const before = this.view(this.hidden);
        this.hidden = id;
        for (const view of [before, this.view(id)]) if (view instanceof BodyView) view.setHidden(view.id === id);
    }

    /** A piece takes its parent's, so that the pattern runs on through the cut. */
    private seedOf(id: number): number {
        return this.heirs.get(id) ?? this.byId.get(id)?.seed ?? Math.floor(256 * random(0, id));
    }

    private enter<Entering extends View>(view: Entering): Entering {
        this.byId.set(view.id, view);
        this.changed = true;
        if (view.id === this.highlighted) this.dress(view);
        if (view.id === this.hidden && view instanceof BodyView) view.setHidden(true);
        return view;
    }

    private dress(view: View): void {
        const tint = this.tinted?.(view.id);
        const lit = view.id === this.highlighted;
        const share = lit ? -1 : tint === undefined ? 0 : TINT_SHARE;
        for (const part of view.parts) this.solids.tint(part, lit ? HIGHLIGHT : color.set(tint ?? 0), share);
    }

    private show(bodies: readonly Body[], softBodies: readonly SoftBody[], joints: readonly Joint[]): void {
        this.bodies.update(bodies);
        this.softBodies.update(softBodies);
        this.joints.update(joints.filter((joint) => joint.type === "distance"));
        if (this.changed || this.byId.size !== bodies.length + softBodies.length) this.takeStock();
    }

    private takeStock(): void {
        let ground: BodyView | undefined;
        this.changed = false;
        this.byId.clear();
        for (const view of this.softBodies.views()) this.byId.set(view.id, view);
        for (const view of this.bodies.views()) {
            this.byId.set(view.id, view);
            this.anchored ||= view.body.motion === "static";
            if (view.ground && view.body.shape.radius > (ground?.body.shape.radius ?? 0)) ground = view;
        }
        this.earthly = this.anchored || this.byId.size === 0;
        if (ground === this.ground) return;
        if (this.apron) this.solids.remove(this.apron);
        this.ground = ground;
        this.apron = ground && addApron(this.solids, ground);
    }
}
