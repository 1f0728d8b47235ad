// The shaders of effects: puffs of smoke or fire, and streaks of light or liquid.
import type { QuadShader } from "../effects/quads.js";
import { GRADIENT_SIDE, PAGES } from "../effects/smoke_art.js";
import { AIR, DEPTH, DEVELOP, RAMP } from "./common.js";

export const SMOKE: QuadShader = {
    // The centre and radius; the age, the flipbook's phase, the turn and the opacity; a tint, and the sun's share.
    attributes: ["ball", "life", "tone"],
    vertex: /* glsl */ `
${RAMP}
attribute vec4 ball, life, tone;
uniform vec3 toSun;
varying vec4 vLife, vTone, vOffset;
varying vec3 vSun, vPage;

void main() {
    mat2 turn = mat2(cos(life.z), sin(life.z), -sin(life.z), cos(life.z));
    vec4 viewed = viewMatrix * vec4(ball.xyz, 1.0);
    viewed.xy += turn * position.xy * ball.w;
    gl_Position = projectionMatrix * viewed;
    vSun = mat3(viewMatrix) * toSun;
    vSun.xy *= turn;
    vLife = vec4(life.xyz, life.w * ramp(0.5, 2.0, -viewed.z / ball.w));
    vTone = tone;
    vOffset = vec4(ball.xyz - cameraPosition, -viewed.z);
    vPage = vec3(position.xy, ball.w);
}`,
    fragment: /* glsl */ `
${RAMP}
${AIR}
${DEPTH}
uniform sampler2D flipbook, gradient;
uniform bool hasDepth;
uniform vec2 screenSize;
varying vec4 vLife, vTone, vOffset;
varying vec3 vSun, vPage;

vec3 page(float number) {
    vec2 corner = mod(vec2(number, floor(number / ${PAGES}.0)), ${PAGES}.0);
    return texture(flipbook, (corner + 0.5 + 0.5 * vPage.xy) / ${PAGES}.0).rgb;
}

void main() {
    float number = vLife.y * ${PAGES ** 2}.0;
    vec3 puff = mix(page(floor(number)), page(floor(number) + 1.0), fract(number));
    vec4 smoke = texture(gradient, (0.5 + vec2(puff.r, vLife.x) * ${GRADIENT_SIDE - 1}.0) / ${GRADIENT_SIDE}.0);
    float alpha = smoke.a * vLife.w;
    if (hasDepth) alpha *= ramp(0.0, 0.7 * vPage.z, depthAt(gl_FragCoord.xy / screenSize) - vOffset.w);

    vec3 normal = normalize(vec3(1.0 - 2.0 * puff.gb, 0.7));
    vec3 light = ambient(vec3(0.0, 1.0, 0.0)) * (0.6 + 0.4 * vTone.a);
    light += SUN * vTone.a * ramp(-0.6, 1.0, dot(normal, vSun));
    float burning = ramp(0.1, 0.3, smoke.r - smoke.b);
    gl_FragColor = vec4(hazed(smoke.rgb * mix(light * vTone.rgb, vec3(1.0), burning), vOffset.xyz), 1.0);
    ${DEVELOP}
    gl_FragColor *= alpha;
}`,
};

export const STREAKS: QuadShader = {
    // One end and the radius; the other end and the least radius in pixels, negative for
    // square ends; the colour on the screen, times its alpha.
    attributes: ["head", "tail", "tone"],
    vertex: /* glsl */ `
attribute vec4 head, tail, tone;
uniform vec2 screenSize, nearAndFar;
varying vec4 vTone;
varying vec4 vAt; // along and across in radii, and the length in radii, all times w; and w

// Draws an end that lies behind the eye up to the near plane.
vec3 clipped(vec3 end, vec3 other) {
    float plane = -1.01 * nearAndFar.x;
    return end.z > plane && other.z < plane ? mix(end, other, (plane - end.z) / (other.z - end.z)) : end;
}

void main() {
    vec3 a = (viewMatrix * vec4(head.xyz, 1.0)).xyz, b = (viewMatrix * vec4(tail.xyz, 1.0)).xyz;
    vec3 from = clipped(a, b), to = clipped(b, a), end = position.x < 0.0 ? from : to;
    vec2 run = to.xy / -to.z - from.xy / -from.z, way = length(run) > 1e-7 ? normalize(run) : vec2(1.0, 0.0);
    float ends = step(0.0, tail.w), least = abs(tail.w) * 2.0 / (projectionMatrix[1][1] * min(screenSize.y, 900.0));
    float radius = max(head.w / -end.z, least), reach = length(run) / radius * 0.5;
    end *= max(1.0 - head.w / length(end), 0.5); // so that a surface that it lies on doesn't hide half of it
    end.xy += (way * position.x * ends + vec2(-way.y, way.x) * position.y) * radius * -end.z;
    bool behind = min(a.z, b.z) > -nearAndFar.x;
    gl_Position = behind ? vec4(2.0, 2.0, 2.0, 1.0) : projectionMatrix * vec4(end, 1.0);
    vTone = tone;
    vAt = vec4(position.x * (reach + ends), position.y, reach, 1.0) * gl_Position.w;
}`,
    fragment: /* glsl */ `
${RAMP}
varying vec4 vTone;
varying vec4 vAt;

void main() {
    vec3 at = vAt.xyz / vAt.w;
    float from = length(vec2(max(abs(at.x) - at.z, 0.0), at.y));
    // Light falls off softly, and a drop has an edge.
    gl_FragColor = vTone * (vTone.a > 0.0 ? ramp(1.0, 0.6, from) : pow(max(1.0 - from, 0.0), 2.0));
}`,
};
