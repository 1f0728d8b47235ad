// Patterns of stone and of the ground. Each defines `skin` and `inside`, in the terms of solid.ts.

/** Grains of quartz and mica, the clear ones seen below the surface, and a vein. */
const CRYSTALS = /* glsl */ `
void crystals() {
    float fine = 22.0 / clamp(girth, 0.05, 0.8);
    vec4 grains = noise(P * fine), deep = noise(beneath(0.6 / fine) * fine * 0.6 + 4.0);
    vec4 vein = octaves(P * fine * 0.05 + seed * 16.0);
    color *= 0.92 + 0.45 * deep.w + 0.25 * vein.x;
    color *= 1.0 - 0.6 * ramp(0.3, 0.5, grains.w);
    color = mix(color, sqrt(color), 0.6 * ramp(0.05, 0.0, abs(vein.w)));
    roughness -= 0.25 * ramp(0.2, 0.4, deep.w);
    slope += 0.05 * grains.xyz;
}
`;

export const STONE = /* glsl */ `
${CRYSTALS}
void inside() { crystals(); }

void skin() {
    vec3 p = P / clamp(girth, 0.05, 0.8) + seed * 16.0;
    vec4 lumps = octaves(p * 1.5), grit = octaves(p * 13.0);
    color *= (1.0 + 0.45 * lumps.w + 0.3 * grit.w) * (0.75 + 0.5 * seed);
    color *= 1.0 + vec3(0.14, 0.0, -0.16) * (lumps.x + 2.0 * fract(seed * 7.0) - 1.0);
    slope += (form == BOX ? 0.08 : 0.3) * lumps.xyz + 0.2 * grit.xyz;
}
`;

/** Slabs or blocks in rows, each a little unlike the next, with joints between. */
const LAID = /* glsl */ `
${CRYSTALS}
void inside() { crystals(); }

void lay(vec2 at, vec2 size, float bond, float joint, float variety, vec3 u, vec3 v) {
    vec2 grid = at / size;
    grid.x += bond * floor(grid.y);
    vec2 offset = (fract(grid + 0.5) - 0.5) * size;
    vec3 luck = dice(vec3(grid, 0.0)) - 0.5;
    vec4 stain = octaves(P * 0.9 + luck * 0.4), grit = octaves(P * 22.0);
    color *= 1.0 + variety * sharp(size.y) * (luck.x + vec3(0.15, 0.0, -0.2) * luck.y) + 0.12 * stain.w + 0.13 * grit.w;
    cavity -= 0.55 * max(line(offset.x, joint), line(offset.y, joint));
    vec2 lip = vec2(line(offset.x, 2.5 * joint), line(offset.y, 2.5 * joint)) * sign(offset) * sharp(4.0 * joint);
    slope += 0.3 * (lip.x * u + lip.y * v) + 0.07 * grit.xyz;
    roughness += 0.15 * stain.x;
}
`;

/** Slabs of a metre, in squares of ten. */
export const TILES = /* glsl */ `
${LAID}
void skin() {
    vec3 u, v;
    faceAxes(u, v);
    vec2 at = vec2(dot(P, u), dot(P, v)), band = (fract(at / 10.0 + 0.5) - 0.5) * 10.0;
    lay(at, vec2(1.0), 0.0, 0.005, 0.11, u, v);
    color *= 1.0 + 0.16 * octaves(P * 0.05).w - 0.3 * max(line(band.x, 0.03), line(band.y, 0.03));
}
`;

export const MASONRY = /* glsl */ `
${LAID}
void skin() {
    vec3 u, v;
    faceAxes(u, v);
    vec2 size = 2.0 * vec2(dot(halfSize, u), dot(halfSize, v));
    vec2 blocks = max(floor(size / vec2(0.9, abs(N.y) > 0.7 ? 0.7 : 0.4) + 0.5), 1.0);
    lay(vec2(dot(P, u), dot(P, v)) + 0.5 * size, size / blocks, 0.5, 0.008, 0.3, u, v);
    slope += 0.1 * octaves(P * 4.0).xyz;
}
`;

/** Turf, dry in patches, with earth where it is steep. */
export const GRASS = /* glsl */ `
void inside() {
    vec4 clods = octaves(P * 9.0);
    color *= 1.0 + 0.6 * clods.w;
    slope += 0.4 * clods.xyz;
}

void skin() {
    vec4 fields = octaves(P * 0.011), patches = octaves(P * 0.19);
    vec4 tufts = octaves(P * 3.1), blades = noise(P * vec3(55.0, 9.0, 55.0));
    color = mix(color, accent, ramp(-0.25, 0.7, fields.w + 0.6 * patches.w));
    color *= 0.9 + 0.3 * patches.x + 0.45 * tufts.w + 0.55 * blades.w;
    color = mix(color, vec3(0.16, 0.11, 0.06) * (1.0 + tufts.w), ramp(0.8, 0.6, N.y + 0.1 * patches.w));
    slope += 0.25 * tufts.xyz + 0.3 * blades.xyz + 0.08 * patches.xyz;
}
`;

export const SAND = /* glsl */ `
void inside() { color *= 1.0 + 0.3 * noise(P * 90.0).w; }

void skin() {
    vec4 dunes = octaves(P * 0.12), drift = noise(P * 1.1);
    float ripple = cos(dot(P, vec3(19.0, 0.0, 11.0)) + 6.0 * drift.w) * sharp(0.3) * ramp(-0.4, 0.3, dunes.x);
    inside();
    color *= 1.0 + 0.18 * dunes.w + 0.1 * octaves(P * 5.0).w;
    slope += 0.13 * ripple * vec3(0.86, 0.0, 0.5) + 0.14 * dunes.xyz;
}
`;
