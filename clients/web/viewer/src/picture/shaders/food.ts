// Patterns of fruit, dough, jelly and flesh. Each defines `skin` and `inside`, in the terms of solid.ts.

/** Flesh that light enters, with things in it that are seen at their own depths. */
const PULP = /* glsl */ `
vec3 unit(vec3 p) { return p / halfSize; }
float depthShare() { return depthOf(P) / girth; }
float past(float share, float bound, float width) { return edge((share - bound) * girth, width * girth); }

// Wet cells on the surface, and others below them.
void pulp(float cells, float contrast) {
    vec4 top = noise(P * cells / girth), deep = noise(beneath(0.05 * girth) * 0.45 * cells / girth + 5.0);
    color *= 1.0 + contrast * (top.w + 1.2 * deep.w);
    slope += 0.16 * top.xyz;
    scatter = 0.45;
}
`;

/** Needs `float pip(vec3)`, which is under 1 within one. */
const PIPS = /* glsl */ `
void pips(vec3 tone, float clarity) {
#ifndef COARSE
    for (int layer = 3; layer > 0; layer--) {
        float within = ramp(1.15 + 0.15 * float(layer), 0.6, pip(beneath(float(layer) * 0.016 * girth)));
        color = mix(color, color * 0.25 + tone, within * clarity / float(layer + 1));
    }
#endif
    float near = pip(P), blur = 0.08 + pixel / (0.03 * girth), bare = ramp(1.0 + blur, 1.0 - blur, near);
    color = mix(color, color * vec3(1.1, 1.5, 1.2), ramp(1.7, 1.0, near) * 0.6);
    color = mix(color, tone, bare);
    roughness = mix(roughness, 0.22, bare);
    slope *= 1.0 - bare;
    scatter *= 1.0 - bare;
}
`;

export const MELON = /* glsl */ `
${PULP}
// Drops that point at the middle, in two shells. Their grid is askew, or a square cut would pass between them all.
float pip(vec3 point) {
    vec3 p = ASKEW * (ASKEW * unit(point)), size = abs(p);
    float outermost = step(0.5, length(p)), count = 2.0 + outermost;
    vec3 onCube = p / max(size.x, max(size.y, size.z) + 1e-6);
    vec3 cell = floor(clamp(onCube, -0.999, 0.999) * count), luck = dice(cell + 9.0 * outermost);
    vec3 middle = mix((cell + 0.35 + 0.3 * luck) / count, sign(onCube), step(0.9999, abs(onCube)));
    vec3 way = normalize(middle), offset = p - way * (mix(0.37, 0.59, outermost) + 0.05 * luck.z);
    float along = dot(offset, way) / 0.068;
    return length(vec2(along, length(offset - way * dot(offset, way)) / (0.04 + 0.011 * clamp(along, -1.0, 1.0))));
}
${PIPS}

void skin() {
    vec3 p = unit(P);
    vec4 ragged = octaves(P * 6.5 / girth), speckle = noise(P * 42.0 / girth);
    float from = length(p.xz);
    float wave = sin(13.0 * atan(p.z, p.x + 1e-6)) + ragged.w * 1.5 / (0.5 + from) + 0.45 * speckle.w;
    float stripe = ramp(-0.3, 0.2, wave + 1.5 * ramp(0.3, 0.0, from));
    vec3 pale = accent * (1.0 + 0.5 * speckle.w - 0.45 * line(ragged.x * 0.1 * girth, 0.006 * girth));
    color = mix(pale, color * (0.55 + 0.4 * ragged.y + 0.2 * speckle.w), stripe);
    color = mix(color, vec3(0.2, 0.13, 0.04), ramp(0.06, 0.04, from + 0.02 * speckle.w));
    slope += 0.025 * speckle.xyz + 0.02 * ragged.xyz;
}

void inside() {
    vec3 p = unit(P);
    vec4 mottle = octaves(p * 4.0);
    float depth = depthShare(), ragged = depth + 0.022 * mottle.w;
    float veins = noise(normalize(unit(beneath(0.03 * girth)) + 1e-6) * 6.0 + p * 1.5 + 0.3 * mottle.xyz).w;
    color *= 0.9 + 0.15 * mottle.w;
    color += vec3(0.1, 0.055, 0.04) * ramp(0.14, 0.0, abs(veins)) * ramp(0.1, 0.4, length(p));
    color = mix(vec3(0.9, 0.36, 0.3), color, ramp(0.12, 0.24, ragged));
    pulp(34.0, 0.2);
    pips(vec3(0.018, 0.008, 0.005), 0.9);
    color = mix(vec3(0.78, 0.84, 0.55), color, past(ragged, 0.135, 0.025));
    color = mix(vec3(0.3, 0.52, 0.1), color, past(depth, 0.05, 0.04));
    color = mix(outer * 0.6, color, past(depth, 0.018, 0.008));
}
`;

export const ORANGE = /* glsl */ `
${PULP}
void skin() {
    vec4 pores = noise(P * 26.0 / girth);
    color *= 1.0 + 0.1 * pores.w + vec3(0.05, 0.25, 0.0) * noise(P * 2.0 / girth).w;
    color = mix(color, vec3(0.12, 0.16, 0.03), ramp(0.08, 0.06, length(unit(P) - vec3(0.0, 1.0, 0.0))));
    slope += 0.2 * pores.xyz;
    scatter = 0.2;
}

// How much of a point is the skin of a segment.
float membrane(vec3 point, float width) {
    vec3 p = unit(point);
    float angle = atan(p.z, p.x + 1e-6), turn = (angle + 0.05 * sin(3.0 * angle + 1.0)) * 10.0 / (2.0 * PI);
    float apart = abs(fract(turn) - 0.5) * 0.628 * length(p.xz), room = depthOf(point) / girth - 0.12;
    float corner = length(max(0.09 - vec2(apart, room), 0.0)); // rounds each segment off at the pith
    return max(past(corner, 0.09 - width, 0.5 * width), 1.0 - past(length(p.xz), 0.08, 0.02));
}

void inside() {
    vec3 deep = unit(beneath(0.03 * girth));
    vec4 sacs = noise(vec3(normalize(deep.xz + 1e-6) * 11.0, deep.y * 12.0).xzy + deep * 4.0);
    color *= vec3(1.0, 1.0 + 0.45 * sacs.w, 1.0 + sacs.w);
    pulp(22.0, 0.08);
    vec3 pith = vec3(0.92, 0.8, 0.52);
    color = mix(color, pith, 0.25 * membrane(beneath(0.06 * girth), 0.025));
    float white = membrane(P, 0.011);
    color = mix(color, pith, white);
    roughness = mix(roughness, 0.7, white);
    color = mix(outer, color, past(depthShare(), 0.045, 0.025));
}
`;

export const APPLE = /* glsl */ `
${PULP}
float pip(vec3 point) {
    vec3 p = unit(point);
    float from = length(p.xz), aside = (fract(atan(p.z, p.x + 1e-6) * 5.0 / (2.0 * PI)) - 0.5) * 1.257 * from;
    return length(vec3((from - 0.16 + 0.25 * p.y) / 0.065, p.y / 0.12, aside / 0.06));
}
${PIPS}

void skin() {
    vec3 p = unit(P);
    float streaks = 0.55 * noise(p * vec3(14.0, 1.0, 14.0)).w + noise(p * 1.1 + 3.0).w;
    color = mix(color * (0.85 + 0.3 * streaks), accent, 0.8 * ramp(0.1, 1.3, streaks + pow(abs(p.y), 8.0)));
    color = mix(color, accent, 0.6 * ramp(0.6, 0.8, noise(p * 30.0).w));
}

void inside() {
    vec3 p = unit(P);
    float core = line((length(p * vec3(1.0, 0.8, 1.0)) - 0.38) * girth, 0.015 * girth);
    color *= 1.0 - vec3(0.12, 0.12, 0.35) * (core + ramp(0.2, 0.0, depthShare()));
    color = mix(color, vec3(0.3, 0.2, 0.06), 0.7 * line(length(P.xz), 0.03 * girth));
    pulp(40.0, 0.05);
    pips(vec3(0.07, 0.022, 0.008), 0.4);
    color = mix(outer, color, past(depthShare(), 0.02, 0.008));
}
`;

export const COCONUT = /* glsl */ `
${PULP}
void skin() {
    if (form == SPHERE && depthShare() > 0.12) { // the wall of its hollow
        color = vec3(0.85, 0.84, 0.78);
        roughness = 0.3;
        pulp(9.0, 0.04);
        return;
    }
    vec4 hair = octaves(unit(P) * vec3(22.0, 1.6, 22.0) + noise(unit(P) * 3.0).xyz);
    color *= 1.0 + 1.1 * hair.w;
    slope += 0.6 * hair.xyz * vec3(1.0, 0.1, 1.0);
}

void inside() {
    pulp(30.0, 0.04);
    float depth = depthShare() + 0.012 * noise(P * 16.0 / girth).w;
    color = mix(outer * mix(1.2, 0.35, past(depth, 0.04, 0.015)), color, past(depth, 0.095, 0.008));
}
`;

/** A mesh is taken to bow towards +x, and to taper. */
export const BANANA = /* glsl */ `
${PULP}
// Straightens it, and gives the depth under the peel, as a share of its radius.
float unbend() {
    if (form != MESH) return depthShare();
    float bow = max(1.0 - P.y * P.y / (halfSize.y * halfSize.y), 1e-4);
    P.x += halfSize.x - (2.0 * halfSize.x - girth) * bow;
    return pow(bow, 0.375) - length(P.xz) / girth;
}

void skin() {
    unbend();
    float angle = 5.0 * atan(P.z, P.x + 1e-6), end = abs(P.y) / halfSize.y;
    slope += 0.25 * sin(angle) * vec3(-P.z, 0.0, P.x) / girth;
    color *= mix(vec3(0.95), vec3(0.55, 0.8, 0.4), ramp(0.65, 1.0, end) + 0.3 * ramp(0.9, 1.0, -cos(angle)));
    float spots = ramp(0.55, 0.9, noise(P * vec3(16.0, 7.0, 16.0) / girth).w + 0.4 * noise(P / girth).w);
    color = mix(color, vec3(0.1, 0.045, 0.01), max(0.7 * spots, ramp(0.95, 0.975, end)));
}

void inside() {
    float depth = unbend();
    vec3 deep = beneath(0.05 * girth);
    float core = ramp(0.25, 0.1, length(deep.xz) / girth - 0.1 * cos(3.0 * atan(deep.z, deep.x + 1e-6)));
    color *= 1.0 - core * vec3(0.2, 0.28, 0.45) * (1.0 + 1.5 * noise(deep * 14.0 / girth).w);
    pulp(16.0, 0.06);
    color = mix(mix(outer, vec3(0.75, 0.66, 0.3), past(depth, 0.06, 0.03)), color, past(depth, 0.2, 0.015));
}
`;

/** A crumb with holes, whose floors lie below the cut. */
const CRUMB = /* glsl */ `
${PULP}
void crust() {
    vec4 bake = octaves(P * 3.0 / girth);
    color *= 1.0 + vec3(0.15, 0.28, 0.4) * bake.w;
    slope += 0.06 * bake.xyz;
}

void crumb() {
    for (int size = 0; size < 2; size++) {
        float cells = size == 0 ? 7.0 : 19.0;
        vec4 top = noise(P * cells / girth), floor_ = noise(beneath(0.5 * girth / cells) * cells / girth);
        float hole = ramp(0.22, 0.36, top.w);
        color *= mix(vec3(1.0), vec3(0.72, 0.6, 0.42) + 0.5 * max(floor_.w, 0.0), hole);
        slope -= 0.7 * floor_.xyz * hole;
    }
    scatter = 0.3;
}
`;

export const BREAD = /* glsl */ `
${CRUMB}
void skin() { crust(); }
void inside() {
    crumb();
    if (form != MESH) color = mix(outer, color, past(depthShare(), 0.05, 0.04));
}
`;

/** A ring round the axis, with icing in the `accent` and sprinkles. */
export const DOUGHNUT = /* glsl */ `
${CRUMB}
float iced() { return past(P.y / girth + 0.5 * noise(vec3(P.xz * 1.1 / girth, 1.0)).w, 0.2, 0.015); }

void skin() {
    crust();
    color = mix(color, vec3(0.9, 0.68, 0.34), 0.8 * ramp(0.3, 0.05, abs(P.y / girth + 0.12)));
    float icing = iced();
    color = mix(color, accent, icing);
    roughness = mix(roughness, 0.25, icing);
    slope = mix(slope, 0.06 * noise(P * 2.0 / girth).xyz, icing) + vec3(0.0, 3.0 * icing * (1.0 - icing), 0.0);
    scatter = 0.25 * icing;

    vec2 grid = P.xz / (0.3 * girth), way, offset;
    vec3 luck = dice(vec3(grid, 1.0));
    way = vec2(cos(7.0 * luck.x), sin(7.0 * luck.x));
    offset = fract(grid) - 0.38 - 0.24 * luck.yz;
    offset -= way * clamp(dot(offset, way), -0.24, 0.24);
    float sprinkle = edge((0.09 - length(offset)) * 0.3 * girth, 0.0) * step(0.3, luck.y);
    sprinkle *= ramp(0.55, 0.6, P.y / girth);
    color = mix(color, 0.55 + 0.45 * cos(2.0 * PI * (luck.z + vec3(0.0, 0.3, 0.6))), sprinkle);
    slope.xz -= 8.0 * offset * sprinkle;
}

void inside() {
    crumb();
    float depth = 1.0 - length(vec2(length(P.xz) - halfSize.x + girth, P.y)) / girth;
    color = mix(outer, color, past(depth, 0.06, 0.05));
    color = mix(color, accent, iced() * (1.0 - past(depth, 0.07, 0.01)));
}
`;

export const JELLY = /* glsl */ `
void skin() {
    // The light that comes through is paler where the way is short, and shows a bent picture of the ground.
    vec3 through = refract(-V, N, 0.75), deep = P + through * girth;
    float thin = ramp(0.5, 1.7, length(deep / halfSize)), bent = noise(deep * 1.4 / girth).w;
    color = pow(color, vec3(mix(2.0, 0.9, thin) + 0.9 * bent)) * 0.8;
    for (int layer = 1; layer < 4; layer++) {
        vec3 grid = (P + through * 0.16 * float(layer) * girth) * 5.0 / girth + 0.37 * float(layer), luck = dice(grid);
        float bubble = length(cross(fract(grid) - 0.35 - 0.3 * luck, through)) / (0.04 + 0.09 * luck.x);
        color += ramp(1.0, 0.8, bubble) * (0.3 + bubble) * (color + 0.15) * step(0.6, luck.y) / float(layer);
    }
    slope += 0.1 * noise(P * 2.5 / girth).xyz;
    scatter = 1.0;
}
void inside() { skin(); }
`;

/** Skin and fat, round muscle that runs along the axis, round a bone. */
export const FLESH = /* glsl */ `
${PULP}
void skin() {
    color *= 1.0 + vec3(0.04, 0.1, 0.1) * octaves(P * 25.0).w;
    scatter = 0.35;
}

void inside() {
    vec4 bundles = octaves(beneath(0.03 * girth) * vec3(3.5, 0.6, 3.5) / girth);
    color *= 0.7 + 0.5 * bundles.x;
    color = mix(color, vec3(0.75, 0.45, 0.38), 0.5 * ramp(0.06, 0.0, abs(bundles.w)));
    pulp(12.0, 0.2);
    float bone = length(P.xz) / girth + 0.03 * bundles.w;
    vec3 marrowed = mix(vec3(0.3, 0.06, 0.04), vec3(0.85, 0.78, 0.62), past(bone, 0.15, 0.04));
    color = mix(marrowed, color, past(bone, 0.28, 0.015));
    color = mix(vec3(0.85, 0.6, 0.36), color, past(depthShare() + 0.05 * bundles.y, 0.15, 0.025));
    color = mix(outer, color, past(depthShare(), 0.055, 0.015));
}
`;
