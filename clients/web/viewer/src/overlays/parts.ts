// The convexes that bodies collide as. They are asked for once for each shape, and then move with the bodies.
import type { Body, CollisionPart, Frame, Shape, Vec3 } from "@kerf/client";
import { Color, Quaternion, Vector3 } from "three";

const MAX_ASKED = 256;
const MAX_DRAWN_ENDS = 400000;
const PALETTE = Array.from({ length: 12 }, (_, i) => new Color().setHSL((0.5 + (i * 5) / 12) % 1, 1, 0.6));

export class Parts {
    private readonly edges = new WeakMap<Shape, Vec3[][]>();

    /** One body for each shape that is still unknown. */
    wanted(frame: Frame): Body[] {
        const unknown = new Map(
            frame.bodies.filter(({ shape }) => !this.edges.has(shape)).map((body) => [body.shape, body]),
        );
        return [...unknown.values()].slice(0, MAX_ASKED);
    }

    /** An answer that is cut short may lack some of its last body's parts, and all of the later ones. */
    learn(asked: readonly Body[], parts: readonly CollisionPart[], cutShort: boolean): void {
        const last = cutShort ? asked.findIndex(({ id }) => id === parts.at(-1)?.body) : asked.length;
        for (const { id, shape } of asked.slice(0, Math.max(last, 1)))
            this.edges.set(
                shape,
                parts.filter(({ body }) => body === id).map(({ edges }) => edges),
            );
    }

    draw(frame: Frame, add: (end: Vector3, color: Color) => void): void {
        const [end, position, rotation] = [new Vector3(), new Vector3(), new Quaternion()];
        let drawn = 0;
        for (const body of frame.bodies) {
            position.fromArray(body.position);
            rotation.set(...body.rotation);
            this.edges.get(body.shape)?.forEach((ends, part) => {
                drawn += ends.length;
                if (drawn > MAX_DRAWN_ENDS) return;
                for (const local of ends)
                    add(end.fromArray(local).applyQuaternion(rotation).add(position), PALETTE[part % PALETTE.length]);
            });
        }
    }
}
