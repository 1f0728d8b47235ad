// Coloured lines over the picture, in one draw call.
import {
    BufferAttribute,
    BufferGeometry,
    type Color,
    LineBasicMaterial,
    LineSegments,
    type Object3D,
    Vector3,
} from "three";

export class Lines {
    private readonly object: LineSegments<BufferGeometry, LineBasicMaterial>;
    private count = 0;
    private positions = new Float32Array(0);
    private colors = new Float32Array(0);

    /** They show through the bodies that they lie in. */
    constructor(parent: Object3D, opacity: number) {
        const material = new LineBasicMaterial({
            vertexColors: true,
            transparent: true,
            opacity,
            depthTest: false,
            toneMapped: false,
            fog: false,
        });
        this.object = new LineSegments(new BufferGeometry(), material);
        Object.assign(this.object, { frustumCulled: false, renderOrder: 1000, visible: false });
        parent.add(this.object);
    }

    /** Replaces them with those that `draw` adds. They count from `origin`, so that floats hold them far out. */
    redraw(origin: Vector3, draw: (add: (end: Vector3, color: Color) => void) => void): void {
        const offset = new Vector3();
        this.count = 0;
        this.object.position.copy(origin);
        draw((end, color) => {
            if (3 * this.count === this.positions.length) this.grow();
            offset.subVectors(end, origin).toArray(this.positions, 3 * this.count);
            color.toArray(this.colors, 3 * this.count++);
        });
        this.object.visible = this.count > 0;
        this.object.geometry.setDrawRange(0, this.count);
        for (const attribute of Object.values(this.object.geometry.attributes)) attribute.needsUpdate = true;
    }

    dispose(): void {
        this.object.removeFromParent();
        this.object.geometry.dispose();
        this.object.material.dispose();
    }

    private grow(): void {
        const doubled = (old: Float32Array): Float32Array<ArrayBuffer> => {
            const array = new Float32Array(Math.max(2 * old.length, 3 * 1024));
            array.set(old);
            return array;
        };
        this.positions = doubled(this.positions);
        this.colors = doubled(this.colors);
        this.object.geometry.dispose();
        this.object.geometry = new BufferGeometry()
            .setAttribute("position", new BufferAttribute(this.positions, 3))
            .setAttribute("color", new BufferAttribute(this.colors, 3));
    }
}
