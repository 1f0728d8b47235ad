// A list of quads that is written afresh for each picture, and drawn in one call.
import {
    BufferAttribute,
    DoubleSide,
    DynamicDrawUsage,
    InstancedBufferGeometry,
    InstancedInterleavedBuffer,
    InterleavedBufferAttribute,
    Mesh,
    ShaderMaterial,
    Sphere,
} from "three";
import type { IUniform } from "three";

export interface QuadShader {
    /** The names of a quad's `vec4`s. Its corners are `position.xy`, each -1 or 1. */
    readonly attributes: readonly string[];
    readonly vertex: string;
    /** It gives colours that are multiplied by their alpha, so that with an alpha of 0 they add light. */
    readonly fragment: string;
}

export class Quads {
    readonly mesh: Mesh<InstancedBufferGeometry, ShaderMaterial>;
    private readonly buffer: InstancedInterleavedBuffer;

    constructor(shader: QuadShader, uniforms: Record<string, IUniform>, capacity: number) {
        const geometry = new InstancedBufferGeometry();
        const stride = 4 * shader.attributes.length;
        this.buffer = new InstancedInterleavedBuffer(new Float32Array(capacity * stride), stride);
        this.buffer.setUsage(DynamicDrawUsage);
        geometry.setAttribute(
            "position",
            new BufferAttribute(new Float32Array([-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0]), 3),
        );
        geometry.setIndex([0, 1, 2, 0, 2, 3]);
        geometry.boundingSphere = new Sphere();
        shader.attributes.forEach((name, i) =>
            geometry.setAttribute(name, new InterleavedBufferAttribute(this.buffer, 4, 4 * i)),
        );
        const material = new ShaderMaterial({
            vertexShader: shader.vertex,
            fragmentShader: shader.fragment,
            uniforms,
            transparent: true,
            premultipliedAlpha: true,
            depthWrite: false,
            side: DoubleSide,
            forceSinglePass: true,
        });
        this.mesh = new Mesh(geometry, material);
        this.mesh.frustumCulled = false;
        this.clear();
    }

    clear(): void {
        this.mesh.geometry.instanceCount = 0;
        this.mesh.visible = false;
    }

    /** Past its capacity, quads are left out. */
    add(values: readonly number[]): void {
        const { geometry } = this.mesh;
        if (geometry.instanceCount === this.buffer.count) return;
        this.buffer.array.set(values, this.buffer.stride * geometry.instanceCount++);
        this.mesh.visible = true;
    }

    upload(): void {
        this.buffer.clearUpdateRanges();
        this.buffer.addUpdateRange(0, this.buffer.stride * this.mesh.geometry.instanceCount);
        this.buffer.needsUpdate = true;
    }

    dispose(): void {
        this.mesh.geometry.dispose();
        this.mesh.material.dispose();
    }
}
