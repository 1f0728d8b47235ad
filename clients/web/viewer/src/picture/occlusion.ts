// Draws the solids' depth ahead of the picture, and from it how much of the sky each pixel sees. The estimator follows
// McGuire, Mara and Luebke ("Scalable Ambient Obscurance", 2012).
import { DepthTexture, NearestFilter, RedFormat, Vector2, WebGLRenderTarget } from "three";
import type { Material, PerspectiveCamera, Scene, WebGLRenderer } from "three";
import { disposeMesh, makeScreen } from "./screen.js";
import type { Screen } from "./screen.js";
import { DEPTH, RAMP } from "./shaders/common.js";
import type { Uniforms } from "./uniforms.js";

const GATHER = /* glsl */ `
${RAMP}
${DEPTH}
uniform vec2 lens, mapSize;
varying vec2 onScreen;

vec3 pointAt(vec2 texel) {
    vec2 uv = (floor(texel) + 0.5) / mapSize;
    return vec3((2.0 * uv - 1.0) * lens, -1.0) * depthAt(uv);
}

// Towards whichever neighbour is on the same surface.
vec3 tangent(vec3 here, vec2 stride) {
    vec3 ahead = pointAt(gl_FragCoord.xy + stride) - here, behind = here - pointAt(gl_FragCoord.xy - stride);
    bool inside = all(lessThan(gl_FragCoord.xy + stride, mapSize)), first = dot(gl_FragCoord.xy, stride) < 1.0;
    return first || (inside && abs(ahead.z) < abs(behind.z)) ? ahead : behind;
}

void main() {
    const int TAPS = 12;
    const float REACH = 0.085; // of the screen's height
    vec3 here = pointAt(gl_FragCoord.xy);
    vec3 normal = normalize(cross(tangent(here, vec2(1.0, 0.0)), tangent(here, vec2(0.0, 1.0))));
    float radius = -here.z * lens.y * 2.0 * REACH, shut = 0.0;
    // Each pixel of a block of 4 x 4 has its own turn of the spiral, and the blur joins them.
    ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
    float turn = (float((cell.x * 5 + cell.y * 12) & 15) + 0.5) / 16.0;
    for (int i = 0; i < TAPS; i++) {
        float share = (float(i) + fract(turn * 7.0)) / float(TAPS), angle = 2.4 * float(i) + 6.2832 * turn;
        vec2 texel = gl_FragCoord.xy + vec2(cos(angle), sin(angle)) * (1.5 + share * share * REACH * mapSize.y);
        vec3 offset = pointAt(texel) - here;
        float far = length(offset);
        if (texel == clamp(texel, vec2(0.0), mapSize))
            shut += max(dot(offset, normal) / (far + 1e-6) - 0.12, 0.0) * ramp(2.0 * radius, 0.6 * radius, far);
    }
    gl_FragColor = vec4(max(1.0 - 2.4 * shut / float(TAPS), 0.0));
}
`;

const BLUR = /* glsl */ `
${RAMP}
${DEPTH}
uniform sampler2D gathered;
uniform vec2 mapSize;
varying vec2 onScreen;

void main() {
    float depth = depthAt(gl_FragCoord.xy / mapSize);
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 16; i++) {
        vec2 uv = (gl_FragCoord.xy + vec2((i & 3) - 2, (i >> 2) - 2)) / mapSize;
        sum += vec2(textureLod(gathered, uv, 0.0).r, 1.0) * ramp(0.06, 0.02, abs(depthAt(uv) / depth - 1.0));
    }
    gl_FragColor = vec4(sum.x / max(sum.y, 1e-3));
}
`;

export class Occlusion {
    private readonly depth = new WebGLRenderTarget(1, 1, { format: RedFormat, depthTexture: new DepthTexture(1, 1) });
    private readonly gathered = new WebGLRenderTarget(1, 1, {
        format: RedFormat,
        depthBuffer: false,
        minFilter: NearestFilter,
        magFilter: NearestFilter,
    });
    private readonly blurred = new WebGLRenderTarget(1, 1, { format: RedFormat, depthBuffer: false });
    private readonly lens = new Vector2();
    private readonly size = new Vector2();
    private readonly gather: Screen;
    private readonly blur: Screen;

    constructor(private readonly uniforms: Uniforms) {
        const own = { lens: { value: this.lens }, mapSize: { value: this.size } };
        this.gather = makeScreen(GATHER, { ...uniforms, ...own });
        this.blur = makeScreen(BLUR, { ...uniforms, ...own, gathered: { value: this.gathered.texture } });
    }

    /** `share` is of the canvas's width; 0 switches it off. */
    resize(share: number): void {
        this.size.copy(this.uniforms.screenSize.value).multiplyScalar(share).ceil().clampScalar(1, Infinity);
        for (const target of [this.depth, this.gathered, this.blurred]) target.setSize(this.size.x, this.size.y);
        this.uniforms.hasDepth.value = share > 0;
        this.uniforms.depthMap.value = share > 0 ? this.depth.depthTexture : null;
        this.uniforms.occlusionMap.value = share > 0 ? this.blurred.texture : null;
    }

    render(renderer: WebGLRenderer, solids: Scene, depthMaterial: Material, camera: PerspectiveCamera): void {
        if (!this.uniforms.hasDepth.value) return;
        const projection = camera.projectionMatrix.elements;
        this.lens.set(1 / projection[0], 1 / projection[5]);
        solids.overrideMaterial = depthMaterial;
        for (const [target, drawn] of [
            [this.depth, solids],
            [this.gathered, this.gather],
            [this.blurred, this.blur],
        ] as const) {
            renderer.setRenderTarget(target);
            renderer.render(drawn, camera);
        }
        solids.overrideMaterial = null;
        renderer.setRenderTarget(null);
    }

    dispose(): void {
        for (const target of [this.depth, this.gathered, this.blurred]) target.dispose();
        disposeMesh(this.gather);
        disposeMesh(this.blur);
    }
}
