// The backdrop: a sky with clouds or, where there is no ground, stars and a planet.
import { Matrix4 } from "three";
import type { PerspectiveCamera } from "three";
import { makeScreen } from "./screen.js";
import type { Screen } from "./screen.js";
import { AIR, DEVELOP, NOISE, RAMP } from "./shaders/common.js";
import type { Uniforms } from "./uniforms.js";

const FRAGMENT = /* glsl */ `
${RAMP}
${NOISE}
${AIR}
uniform mat4 unproject;
varying vec2 onScreen;

vec3 clouded(vec3 color, vec3 way) {
    vec3 p = vec3(way.xz / (way.y + 0.14) * 1.3, 2.5);
    vec4 cloud = octaves(p) + 0.2 * octaves(p * 9.0);
    float cover = ramp(0.14, 0.42, cloud.w) * ramp(0.02, 0.2, way.y);
    float lit = 0.95 - 0.45 * dot(cloud.xy, toSun.xz) - 0.7 * ramp(0.3, 0.8, cloud.w);
    return mix(color, mix(vec3(0.5, 0.58, 0.72), vec3(1.08, 1.03, 0.96), lit), 0.9 * cover);
}

// Ranges of hills, each nearer and darker than the last, with mist at their feet.
vec3 hilly(vec3 color, vec3 way, float blur) {
    vec3 mist = skyColor(vec3(way.x, 0.0, way.z));
    for (int range = 0; range < 3; range++) {
        float near = float(range), relief = octaves(vec3(normalize(way.xz) * (3.0 + near), 5.0 * near)).w;
        float top = (0.042 - 0.013 * near) * (1.0 + 1.2 * relief);
        vec3 hill = mix(mist, vec3(0.2, 0.31, 0.42), (0.3 + 0.17 * near) * ramp(-0.4, 1.0, way.y / max(top, 1e-3)));
        color = mix(color, hill, ramp(blur, -blur, way.y - top));
    }
    return color;
}

vec3 day(vec3 way) {
    vec3 color = skyColor(vec3(way.x, max(way.y, 0.0), way.z));
    float blur = fwidth(way.y);
    if (way.y > 0.0) color = clouded(color, way);
    if (way.y > -0.04 && way.y < 0.11) color = hilly(color, way, blur);
    return color * (1.0 - 0.5 * ramp(0.0, -1.0, way.y));
}

vec3 space(vec3 way) {
    vec3 cell = way * 90.0, luck = dice(cell);
    float star = ramp(0.16, 0.0, distance(fract(cell), 0.2 + 0.6 * luck)) * pow(dice(cell + 7.0).x, 5.0);
    float dust = max(0.0, 0.4 + octaves(way * 3.0).w);
    vec3 color = vec3(0.004, 0.006, 0.014) + vec3(0.012, 0.012, 0.03) * dust + 3.0 * star * (0.6 + 0.4 * luck);

    // The planet is a ball of radius 1.
    const vec3 CENTER = vec3(0.2, -1.22, -0.25);
    float along = dot(way, CENTER), miss = length(CENTER - way * max(along, 0.0));
    vec3 normal = normalize(way * (along - sqrt(max(1.0 - miss * miss, 0.0))) - CENTER);
    float land = octaves(normal * 5.0).w, cloud = octaves(normal * 11.0 + noise(normal * 7.0).xyz * 0.5).w;
    vec3 planet = mix(vec3(0.01, 0.05, 0.16), vec3(0.09, 0.11, 0.05), ramp(0.1, 0.14, land));
    planet = mix(planet, vec3(0.6), ramp(0.0, 0.6, cloud)) * SUN * max(dot(normal, toSun), 0.03);
    color = mix(color, planet, ramp(1.0, 0.998, miss));
    return color + vec3(0.12, 0.3, 0.75) * exp(miss < 1.0 ? 14.0 * (miss - 1.0) : 110.0 * (1.0 - miss));
}

void main() {
    vec3 way = normalize((unproject * vec4(onScreen, 0.0, 1.0)).xyz);
    vec3 color = daylight > 0.5 ? day(way) : space(way);
    gl_FragColor = vec4(color + SUN * 20.0 * ramp(0.9997, 0.99985, dot(way, toSun)), 1.0);
    ${DEVELOP}
}
`;

export class Sky {
    readonly mesh: Screen;
    private readonly unproject = new Matrix4();

    constructor(uniforms: Uniforms) {
        this.mesh = makeScreen(FRAGMENT, { ...uniforms, unproject: { value: this.unproject } });
        this.mesh.renderOrder = 2; // after the solids, which hide most of it
    }

    follow(camera: PerspectiveCamera): void {
        this.unproject.makeRotationFromQuaternion(camera.quaternion).multiply(camera.projectionMatrixInverse);
    }
}
