// GLSL that several shaders share: noise, the sky's light, haze, and the depth map.

/** Every shader that uses the others starts with this. GLSL leaves a `smoothstep` that falls undefined. */
export const RAMP = /* glsl */ `
float ramp(float from, float to, float x) { return smoothstep(0.0, 1.0, (x - from) / (to - from)); }
vec3 ramp(float from, float to, vec3 x) { return smoothstep(0.0, 1.0, (x - from) / (to - from)); }
`;

/** With `COARSE` defined, shaders leave out their finer detail, and compile sooner. */
export const NOISE = /* glsl */ `
uniform mediump sampler3D noiseMap;

// A slope in xyz and the value in w, each from -1 to 1. Blobs are about 1 across, and fade to 0 when too small to see.
vec4 noise(vec3 p) { return (texture(noiseMap, p / 16.0) * 255.0 - 128.0) / 127.0; }

// Turned between octaves, so that the volume's tiles never line up.
const mat3 ASKEW = mat3(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);
vec4 octaves(vec3 p) {
#ifdef COARSE
    return 0.85 * noise(p);
#else
    vec4 middle = noise(ASKEW * p * 2.63 + 3.1), fine = noise(p * ASKEW * 6.47 + 7.7);
    return 0.7 * noise(p) + 0.45 * vec4(middle.xyz * ASKEW, middle.w) + 0.3 * vec4(ASKEW * fine.xyz, fine.w);
#endif
}

// Three numbers from 0 to 1 for each cell of a grid.
vec3 dice(vec3 cell) {
    uvec3 v = uvec3(ivec3(floor(cell)) + 65536) * uvec3(2654435761u, 2246822519u, 3266489917u);
    uint x = v.x ^ (v.y >> 3u) ^ (v.z >> 7u) ^ (v.y << 9u);
    x = (x ^ (x >> 15u)) * 2246822519u;
    x = (x ^ (x >> 13u)) * 3266489917u;
    return vec3(uvec3(x >> 22u, x >> 12u, x >> 2u) & 1023u) / 1024.0;
}
`;

export const AIR = /* glsl */ `
uniform vec3 toSun, groundColor;
uniform float daylight, hazeDistance;

// What a white surface that faces the sun gives back.
const vec3 SUN = vec3(1.26, 1.12, 0.92);
const vec3 ZENITH = vec3(0.12, 0.29, 0.68), HORIZON = vec3(0.66, 0.76, 0.88);

vec3 skyColor(vec3 way) {
    float sunward = max(0.5 + 0.5 * dot(way, toSun), 0.0);
    vec3 low = mix(HORIZON, vec3(0.95, 0.88, 0.78), sunward * sunward);
    return mix(ZENITH, low, exp(-4.5 * max(way.y, 0.0))) + SUN * 0.3 * pow(sunward, 24.0);
}

// The mean of all that a surface sees, but the sun. In space, a planet below gives the light.
vec3 ambient(vec3 normal) {
    float up = 0.5 + 0.5 * normal.y;
    vec3 day = mix(groundColor * (0.3 + 0.6 * SUN), vec3(0.36, 0.43, 0.56), up);
    vec3 space = mix(vec3(0.16, 0.25, 0.42), vec3(0.07, 0.08, 0.11), up);
    return mix(space, day, daylight) * (1.0 + 0.15 * dot(normal, toSun));
}

vec3 reflection(vec3 way, float roughness) {
    float blur = 0.02 + roughness * roughness * 1.5;
    vec3 sharp = mix(groundColor * (0.3 + 0.6 * SUN), mix(skyColor(way), vec3(0.55), 0.35), ramp(-blur, blur, way.y));
    return mix(ambient(way), sharp, daylight * (1.0 - roughness * roughness));
}

// Of what lies at this offset from the eye.
vec3 hazed(vec3 color, vec3 offset) {
    float far = length(offset), depth = far / hazeDistance;
    vec3 haze = skyColor(vec3(offset.x, 0.0, offset.z) / max(far, 1e-6));
    return mix(color, haze, daylight * (1.0 - exp(-depth * (1.0 + 0.3 * depth))));
}
`;

export const DEPTH = /* glsl */ `
uniform highp sampler2D depthMap;
uniform vec2 nearAndFar;

// Metres along the view to the nearest solid.
float depthAt(vec2 uv) {
    float share = textureLod(depthMap, uv, 0.0).r;
    return nearAndFar.x * nearAndFar.y / mix(nearAndFar.y, nearAndFar.x, share);
}
`;

/** The last lines of a fragment shader, once `gl_FragColor` holds linear light. */
export const DEVELOP = /* glsl */ `
#include <tonemapping_fragment>
#include <colorspace_fragment>
gl_FragColor.rgb += (fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5) / 255.0;
`;

/** For a triangle that covers the screen, behind all else. */
export const SCREEN_VERTEX = /* glsl */ `
varying vec2 onScreen;
void main() {
    onScreen = position.xy;
    gl_Position = vec4(position.xy, 1.0, 1.0);
}
`;
