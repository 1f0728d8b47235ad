// The materials of three.js that draw solids: one for each pattern's shader, and one for depth.
import { DoubleSide, FrontSide, ShaderMaterial, UniformsLib, UniformsUtils } from "three";
import { DEPTH_FRAGMENT, DEPTH_VERTEX, SOLID_VERTEX, solidFragment } from "../shaders/solid.js";
import type { Uniforms } from "../uniforms.js";
import type { Paint } from "./paints.js";

export class Programs {
    readonly depth: ShaderMaterial;
    private readonly made = new Map<string, ShaderMaterial[]>();

    constructor(private readonly uniforms: Uniforms) {
        this.depth = new ShaderMaterial({
            vertexShader: DEPTH_VERTEX,
            fragmentShader: DEPTH_FRAGMENT,
            uniforms: { poseTable: uniforms.poseTable },
            side: DoubleSide,
            colorWrite: false,
        });
    }

    get count(): number {
        return this.made.size;
    }

    /** A pattern's skin and caps share one, so the first cut waits for no compiler. */
    of({ pattern, opacity }: Paint): ShaderMaterial {
        const pair = this.made.get(pattern.glsl) ?? [];
        const transparent = opacity < 1;
        this.made.set(pattern.glsl, pair);
        return (pair[Number(transparent)] ??= new ShaderMaterial({
            vertexShader: SOLID_VERTEX,
            fragmentShader: solidFragment(pattern.glsl),
            uniforms: { ...UniformsUtils.clone(UniformsLib.lights), ...this.uniforms },
            lights: true,
            // Cloth and level geometry are seen from both sides.
            side: transparent ? FrontSide : DoubleSide,
            shadowSide: DoubleSide,
            transparent,
            depthWrite: !transparent,
        }));
    }

    dispose(): void {
        this.depth.dispose();
        for (const pair of this.made.values()) for (const material of pair) material?.dispose();
    }
}
