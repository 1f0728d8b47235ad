// The shaders of all that is solid. A vertex names a row of the pose table and a row of the coat table, so one program
// draws instances, batches and soft bodies alike. A pattern supplies `skin` and `inside`.
import { AIR, DEVELOP, NOISE, RAMP } from "./common.js";

/** Texels in a row of each table, and rows in a line of its texture. */
export const POSE_TEXELS = 4;
export const COAT_TEXELS = 6;
export const ROWS_ACROSS = 128;

const TURN = /* glsl */ `
vec3 turned(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }
`;

const PLACE = /* glsl */ `
${TURN}
uniform highp sampler2D poseTable;
attribute float pose;

ivec2 rowAt(float row, int texels) { return ivec2(int(row) % ${ROWS_ACROSS} * texels, int(row) / ${ROWS_ACROSS}); }
vec4 poseAt(int texel) { return texelFetch(poseTable, rowAt(pose, ${POSE_TEXELS}) + ivec2(texel, 0), 0); }
`;

export const DEPTH_VERTEX = /* glsl */ `
${PLACE}
void main() {
    vec3 place = poseAt(0).xyz + turned(poseAt(1), position * poseAt(2).xyz);
    gl_Position = projectionMatrix * (viewMatrix * vec4(place, 1.0));
}
`;

export const DEPTH_FRAGMENT = "void main() { gl_FragColor = vec4(1.0); }";

const VARYINGS = /* glsl */ `
varying vec4 vPlace;   // and the depth along the view
varying vec4 vNormal;  // and the body's seed
varying vec4 vRest;    // in the model, and the seconds since the last cut
varying vec4 vTurn;    // from the model's axes to the world's
varying vec4 vTint, vColor, vOuter, vAccent, vFinish, vModel; // as in the tables
`;

export const SOLID_VERTEX = /* glsl */ `
${PLACE}
${VARYINGS}
uniform highp sampler2D coatTable;
uniform float time;
attribute vec3 rest;
attribute float coat;

vec4 coatAt(int texel) { return texelFetch(coatTable, rowAt(coat, ${COAT_TEXELS}) + ivec2(texel, 0), 0); }

void main() {
    vec4 origin = poseAt(0), turn = poseAt(1), scale = poseAt(2), model = coatAt(5);
    vec3 place = origin.xyz + turned(turn, position * scale.xyz);
    vec4 viewed = viewMatrix * vec4(place, 1.0);
    gl_Position = projectionMatrix * viewed;
    vPlace = vec4(place, -viewed.z);
    vNormal = vec4(normalize(turned(turn, normal * scale.yzx * scale.zxy)), origin.w);
    vRest = vec4(rest * scale.xyz, max(time - scale.w, 0.0));
    vTurn.xyz = turn.w * model.xyz + model.w * turn.xyz + cross(turn.xyz, model.xyz);
    vTurn.w = turn.w * model.w - dot(turn.xyz, model.xyz);
    vTint = poseAt(3);
    vColor = coatAt(0);
    vOuter = coatAt(1);
    vAccent = coatAt(2);
    vFinish = coatAt(3);
    vModel = coatAt(4) * vec4(scale.xyz, 1.0);
}
`;

/** What patterns work with. All of it is in the uncut model's frame, whose y is the material's axis. */
const CANVAS = /* glsl */ `
const float PI = 3.14159265, MESH = 0.0, BOX = 1.0, SPHERE = 2.0, CAPSULE = 3.0, CYLINDER = 4.0;

vec3 P, N, V;      // the point, its normal, and the way to the eye
vec3 halfSize;     // of the model's bounds
float girth;       // the least of those
float form;        // MESH, BOX...
float pixel;       // metres that one covers
float seed;        // from 0 to 1, for a body and all its pieces
vec3 outer, accent; // the skin's colour, and the pattern's second

// What a pattern makes of it. They start as the material says.
vec3 color, slope;
float roughness, metalness;
float cavity;      // the share of light that reaches into a crack
float scatter;     // how far light wraps round and shines through

// From 0 to 1 across an edge at x = 0, no sharper than a pixel.
float edge(float x, float width) { float w = max(width, pixel); return ramp(-w, w, x); }
// How much a line of this half width covers, at x from its middle.
float line(float x, float width) { float w = max(width, pixel); return width / w * ramp(1.5 * w, 0.5 * w, abs(x)); }
// 1 while details of this size can be seen.
float sharp(float size) { return ramp(0.7 * size, 0.15 * size, pixel); }
// The point that is seen through the surface, at a depth below it.
vec3 beneath(float depth) { vec3 way = refract(-V, N, 0.75); return P + way * depth / max(-dot(way, N), 0.5); }

// Metres under the skin. A mesh counts as the ellipsoid in its bounds.
float depthOf(vec3 p) {
    vec3 room = halfSize - abs(p);
    if (form == BOX) return min(room.x, min(room.y, room.z));
    if (form == CYLINDER) return min(halfSize.x - length(p.xz), room.y);
    if (form == CAPSULE) return halfSize.x - length(vec3(p.xz, max(halfSize.x - room.y, 0.0)));
    return (1.0 - length(p / halfSize)) * girth;
}

// Two axes of the side of the bounds that N faces most. The second is upright, or on top, z.
void faceAxes(out vec3 across, out vec3 up) {
    vec3 n = abs(N);
    across = n.x > max(n.y, n.z) ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0);
    up = n.y >= max(n.x, n.z) ? vec3(0.0, 0.0, 1.0) : vec3(0.0, 1.0, 0.0);
}

// Rounds the edges of boxes and cylinders, so that they catch the light.
void bevel() {
    float width = min(0.06 * girth + 0.002, 0.025);
    vec3 near = ramp(width + pixel, 0.0, halfSize - abs(P)) * sign(P);
    if (form == CYLINDER)
        near.xz = ramp(width + pixel, 0.0, halfSize.x - length(P.xz)) * P.xz / halfSize.x;
    if (form == BOX || form == CYLINDER) slope -= 0.8 * near * width / max(width, pixel);
}
`;

const LIGHT = /* glsl */ `
uniform highp sampler2DShadow sunShadowMap[1];
uniform mat4 sunShadowMatrix[2];
uniform vec4 sunShadowCascade[2];
uniform int shadowTaps;
uniform sampler2D occlusionMap;
uniform vec2 screenSize;
uniform vec4 flash, pall;
uniform float pallShade;
uniform vec3 flashColor;

float cascade(mat4 toMap, vec3 normal) {
    vec2 size = vec2(textureSize(sunShadowMap[0], 0));
    float texel = 1.0 / (size.y * length(vec3(toMap[0].y, toMap[1].y, toMap[2].y)));
    float radius = 0.62 * sqrt(float(shadowTaps)), grazing = length(cross(normal, toSun)), lit = 0.0;
    vec3 place = vPlace.xyz + (normal * (0.3 + (radius + 0.7) * grazing) + toSun * 0.7) * texel;
    vec3 at = (toMap * vec4(place, 1.0)).xyz;
#ifdef COARSE
    return textureLod(sunShadowMap[0], at, 0.0);
#else
    vec2 way = vec2(radius, 0.0);
    for (int i = 0; i < shadowTaps; i++) {
        way = mat2(-0.73737, 0.67549, -0.67549, -0.73737) * way; // by the golden angle
        vec2 offset = way * sqrt((float(i) + 0.5) / float(shadowTaps)) / size;
        lit += textureLod(sunShadowMap[0], vec3(at.xy + offset, at.z), 0.0);
    }
    return lit / float(shadowTaps);
#endif
}

float sunlight(vec3 normal) {
    float depth = vPlace.w, reach = sunShadowCascade[1].y;
    vec2 overlap = sunShadowCascade[0].zy;
    float lit = depth < reach ? cascade(sunShadowMatrix[depth < overlap.y ? 0 : 1], normal) : 1.0;
#ifndef COARSE
    if (depth > overlap.x && depth < overlap.y)
        lit = mix(lit, cascade(sunShadowMatrix[1], normal), ramp(overlap.x, overlap.y, depth));
#endif
    lit = mix(lit, 1.0, ramp(0.7 * reach, reach, depth));
    vec3 toPall = (pall.xyz - vPlace.xyz) / pall.w;
    return lit * (1.0 - pallShade * ramp(1.1, 0.6, length(toPall - toSun * max(dot(toPall, toSun), 0.0))));
}

// GGX, with Hammon's fit of Smith's term, times pi and the cosine.
vec3 highlight(vec3 normal, vec3 toEye, vec3 f0) {
    vec3 middle = normalize(toSun + toEye);
    float a = max(roughness * roughness, 0.012), nl = max(dot(normal, toSun), 0.0), nv = max(dot(normal, toEye), 1e-3);
    float nh = max(dot(normal, middle), 0.0), d = a / (nh * nh * (a * a - 1.0) + 1.0);
    vec3 fresnel = mix(f0, vec3(1.0), pow(1.0 - clamp(dot(toEye, middle), 0.0, 1.0), 5.0));
    return fresnel * min(d * d * 0.5 / mix(2.0 * nl * nv + 1e-4, nl + nv, a) * nl, 150.0);
}

vec3 shade(vec3 normal, vec3 plain, vec3 toEye) {
    float facing = dot(normal, toSun), sun = 0.0, open = 1.0;
#ifndef COARSE
    if (vColor.a > 0.999) open = textureLod(occlusionMap, gl_FragCoord.xy / screenSize, 0.0).r;
#endif
    // What lets light through is lit by the side that faces the sun.
    float sunward = dot(plain, toSun);
    if (sunward > -0.1 || scatter > 0.0) sun = sunlight(sunward < 0.0 && scatter > 0.5 ? -plain : plain);
    vec3 diffuse = color * (1.0 - metalness), f0 = mix(vec3(0.04), color, metalness);

    vec3 direct = diffuse * (max(facing, 0.0) + scatter * (0.12 + 0.4 * max(-facing, 0.0)) * sqrt(color));
    direct = (direct + highlight(normal, toEye, f0)) * SUN * sun * mix(open, 1.0, 0.55) * cavity;

    float glancing = pow(1.0 - clamp(dot(normal, toEye), 0.0, 1.0), 5.0) * (1.0 - roughness) * (1.0 - roughness);
    vec3 mirrored = mix(f0, vec3(1.0), glancing) * reflection(reflect(-toEye, normal), roughness);
    vec3 around = diffuse * (ambient(normal) + 0.15 * scatter * sqrt(color)) + mirrored;
    around *= mix(diffuse * 0.4, vec3(1.0), open * cavity);

    vec3 toFlash = (flash.xyz - vPlace.xyz) / flash.w;
    float fire = max(0.2 + 0.8 * dot(normal, normalize(toFlash)), 0.0) / (1.0 + 12.0 * dot(toFlash, toFlash));
    return direct + around + color * flashColor * fire;
}
`;

export function solidFragment(pattern: string): string {
    return /* glsl */ `
${VARYINGS}
${TURN}
${RAMP}
${NOISE}
${AIR}
${CANVAS}
${LIGHT}
${pattern}

void main() {
    vec3 plain = normalize(vNormal.xyz) * (gl_FrontFacing ? 1.0 : -1.0), toEye = normalize(cameraPosition - vPlace.xyz);
    vec4 back = vec4(-vTurn.xyz, vTurn.w);
    P = vRest.xyz;
    N = turned(back, plain);
    V = turned(back, toEye);
    halfSize = max(vModel.xyz, 1e-5);
    girth = min(halfSize.x, min(halfSize.y, halfSize.z));
    form = floor(vModel.w + 0.5);
    pixel = 0.6 * max(length(dFdx(P)), length(dFdy(P))) + 1e-7;
    seed = floor(vNormal.w + 0.5) / 256.0;
    // A material with no colour gives each body one of its own.
    vec3 own = mix(vec3(1.0), 0.42 + 0.3 * cos(2.0 * PI * (seed + vec3(0.0, 0.33, 0.62))), vAccent.a);
    bool cap = vOuter.a > 0.5;
    color = vColor.rgb * (cap ? sqrt(own) : own);
    outer = vOuter.rgb * own;
    accent = vAccent.rgb;
    roughness = vFinish.x;
    metalness = vFinish.y;
    slope = vec3(0.0);
    cavity = 1.0;
    scatter = 0.0;
    if (cap) {
        inside();
    } else {
        skin();
        bevel();
    }
    color = clamp(color, 0.0, 1.0);
    // What glows gives its own light in place of the sun's. Caps cool to a deeper hue.
    float heat = vFinish.z * (cap ? 0.1 + exp(-0.4 * vRest.w) : 1.0);
    vec3 glow = color * mix(color, vec3(1.0), min(0.7 * heat, 1.0)) * heat;
    color /= 1.0 + 4.0 * vFinish.z;
    if (vTint.a > 0.0) color = mix(color, vTint.rgb, vTint.a);

    vec3 normal = normalize(plain - turned(vTurn, slope - N * dot(slope, N)));
    vec3 light = shade(normal, plain, toEye) + glow;
    float rim = pow(max(1.0 - abs(dot(plain, toEye)), 0.0), 2.5);
    if (vTint.a < 0.0) light += vTint.rgb * (0.06 + 0.5 * rim);
    gl_FragColor = vec4(hazed(light, vPlace.xyz - cameraPosition), mix(vColor.a, 1.0, 0.4 * rim));
    ${DEVELOP}
}
`;
}
