// Draws a distance joint: as a coil if it is a spring, and else as a rope, which sags when it is slack.
import type { Joint } from "@kerf/client";
import { MathUtils, Vector3 } from "three";
import type { Solid, Solids } from "../solids/solids.js";
import { PROPS, resize, span } from "./props.js";
import type { Drawn } from "./roster.js";

const SLACK_SEGMENTS = 10;
const from = new Vector3();
const to = new Vector3();

/** Of a parabola this long over this gap, by the first term of its series; and of a rope folded double, at most. */
export function sagOf(length: number, gap: number): number {
    return Math.max(Math.sqrt((3 / 8) * gap * Math.max(length - gap, 0)), (length - gap) / 2);
}

export class JointView implements Drawn<Joint> {
    private readonly links: Solid[] = [];
    private readonly a = new Vector3(NaN);
    private readonly b = new Vector3(NaN);
    /** The longest that it has been seen. */
    private length = 0;

    constructor(private readonly solids: Solids) {}

    update(joint: Joint): void {
        if (from.fromArray(joint.anchorA).equals(this.a) && to.fromArray(joint.anchorB).equals(this.b)) return;
        const gap = this.a.fromArray(joint.anchorA).distanceTo(this.b.fromArray(joint.anchorB));
        if (joint.spring) {
            this.length ||= gap;
            resize(this.solids, this.links, 1, PROPS.spring);
            span(this.solids, this.links[0], this.a, this.b, MathUtils.clamp(0.08 * this.length, 0.02, 0.25));
            return;
        }
        this.length = Math.max(this.length, gap);
        const slack = this.length - gap > 0.01 + 0.02 * this.length;
        const sag = slack ? sagOf(this.length, gap) : 0;
        resize(this.solids, this.links, slack ? SLACK_SEGMENTS : 1, PROPS.rope);
        to.copy(this.a);
        this.links.forEach((link, i) => {
            const share = (i + 1) / this.links.length;
            from.copy(to);
            to.lerpVectors(this.a, this.b, share).y -= 4 * sag * share * (1 - share);
            span(this.solids, link, from, to, MathUtils.clamp(0.004 * this.length, 0.018, 0.1));
        });
    }

    dispose(): void {
        resize(this.solids, this.links, 0, PROPS.rope);
    }
}
