// Patterns of what is manufactured. Each defines `skin` and `inside`, in the terms of solid.ts.

const GRAINY = /* glsl */ `
void grainy() {
    float fine = 16.0 / clamp(girth, 0.02, 0.6);
    vec4 top = noise(P * fine);
    color *= 1.0 + 0.07 * top.w + 0.1 * noise(beneath(1.0 / fine) * fine * 0.4).w;
    slope += 0.05 * top.xyz;
}
`;

/** The marks of a saw, which run across any cut. */
const SAWN = /* glsl */ `
void sawn() {
    vec3 way = normalize(cross(N, vec3(0.31, 0.83, 0.46)));
    vec4 marks = noise(vec3(dot(P, way) * 130.0, P.xz * 1.5));
    color *= 0.9 + 0.25 * marks.w;
    slope += 0.1 * marks.x * way;
}
`;

export const PLAIN = /* glsl */ `
${GRAINY}
void skin() { roughness *= 1.0 + 0.12 * roughness * noise(P * 2.0 / clamp(girth, 0.02, 0.6)).w; }
void inside() {
    grainy();
    if (form != MESH) color = mix(outer, color, edge(depthOf(P) - 0.04 * girth, 0.0));
}
`;

export const METAL = /* glsl */ `
${SAWN}
void inside() { sawn(); }
void skin() {
    vec4 wear = octaves(P * 3.0 + seed * 16.0), brushed = noise(P * vec3(160.0, 3.0, 160.0));
    color *= 1.0 + 0.25 * wear.w + 0.12 * brushed.w;
    roughness += 0.16 * wear.x + 0.06 * brushed.w;
    slope += 0.015 * wear.xyz;
}
`;

/** Painted plates, with seams and rivets. */
export const PANELS = /* glsl */ `
${SAWN}
void inside() { sawn(); }
void skin() {
    vec3 u, v;
    faceAxes(u, v);
    vec2 whole = 2.0 * vec2(dot(halfSize, u), dot(halfSize, v)), size = whole / max(floor(whole / 1.1 + 0.5), 1.0);
    vec2 grid = (vec2(dot(P, u), dot(P, v)) + 0.5 * whole) / size, seam = abs(fract(grid + 0.5) - 0.5) * size;
    vec2 pitch = (fract(grid * 6.0) - 0.5) * size / 6.0;
    vec4 wear = octaves(P * vec3(3.0, 1.2, 3.0));
    color *= 0.93 + 0.14 * dice(vec3(grid, 0.0)).x + 0.16 * wear.w;
    roughness += 0.2 * wear.x;
    cavity -= 0.7 * line(min(seam.x, seam.y), 0.005);
    cavity -= 0.5 * line(min(length(vec2(seam.x - 0.04, pitch.y)), length(vec2(seam.y - 0.04, pitch.x))), 0.008);
}
`;

/** A steel drum round the axis, with two hoops, and a band in the `accent` between them. */
export const BARREL = /* glsl */ `
${SAWN}
void inside() { sawn(); }
void skin() {
    float height = abs(P.y) / halfSize.y, hoop = (height - 0.36) / 0.04;
    vec4 wear = octaves(P * 3.0 / girth + seed * 16.0);
    color = mix(accent, color, edge((height - 0.3) * halfSize.y, 0.0));
    float bung = line(length(P.xz - 0.4 * girth) - 0.1 * girth, 0.02 * girth);
    if (abs(N.y) < 0.7) slope.y -= sign(P.y) * 1.4 * hoop * exp(-hoop * hoop);
    else cavity -= 0.6 * (line(length(P.xz) - 0.9 * girth, 0.025 * girth) + bung);
    float rust = ramp(0.45, 0.6, wear.w + 0.2 * ramp(0.85, 1.0, height));
    color = mix(color * (1.0 + 0.15 * wear.x), vec3(0.12, 0.05, 0.025), rust);
    roughness = mix(roughness, 0.9, rust);
}
`;

export const CARTON = /* glsl */ `
${GRAINY}
void inside() { grainy(); }
void skin() {
    grainy();
    float tape = edge(0.18 * halfSize.x - abs(P.x), 0.0) * edge(abs(P.y) - 0.55 * halfSize.y, 0.0);
    color *= (0.85 + 0.3 * seed) * mix(vec3(1.0), vec3(0.75, 0.62, 0.45), tape);
    roughness = mix(roughness, 0.25, tape);
}
`;

/** Six gores, in turn of the colour and the `accent`. */
export const BALL = /* glsl */ `
${GRAINY}
void inside() { grainy(); }
void skin() {
    float from = length(P.xz), gore = sin(3.0 * atan(P.z, P.x + 1e-6)) * from / 3.0;
    color = mix(color, accent, max(edge(gore, 0.0), edge(0.22 * girth - from, 0.0)));
}
`;

const WEAVE = /* glsl */ `
void weave() {
    color *= 1.0 + 0.13 * (noise(P * vec3(160.0, 12.0, 160.0)).w + noise(P * vec3(12.0, 160.0, 12.0)).w);
    color *= 0.85 + 0.4 * pow(max(1.0 - abs(dot(N, V)), 0.0), 3.0); // the sheen of its nap
    scatter = girth < 0.002 ? 0.9 : 0.0;
}
void inside() { weave(); }
`;

export const FABRIC = /* glsl */ `
${WEAVE}
void skin() { weave(); }
`;

/** A cloth with a border and a lattice in the `accent`. */
export const DRAPE = /* glsl */ `
${WEAVE}
void skin() {
    vec2 room = halfSize.xy - abs(P.xy), lattice = fract(vec2(P.x + 0.7 * P.y, P.x - 0.7 * P.y) / 0.3) - 0.5;
    float hem = min(room.x, room.y), field = edge(hem - 0.2, 0.0);
    float off = 0.3 * min(abs(lattice.x), abs(lattice.y)), thread = 0.3 * line(off, 0.004) + line(0.15 - off, 0.02);
    color = mix(color, accent, min(line(hem - 0.09, 0.035) + line(hem - 0.18, 0.008) + field * thread, 1.0));
    weave();
}
`;

/** A cloth with a disc in the `accent`, cut in two. */
export const FLAG = /* glsl */ `
${WEAVE}
void skin() {
    vec2 way = vec2(0.8, 0.6);
    float size = min(halfSize.x, halfSize.y), side = dot(P.xy, vec2(-way.y, way.x));
    float disc = edge(0.55 * size - length(P.xy - way * sign(side) * 0.1 * size), 0.0);
    color = mix(color, accent, disc * edge(abs(side) - 0.04 * size, 0.0));
    weave();
}
`;

/** Three strands, laid round the axis. */
export const ROPE = /* glsl */ `
void inside() { color *= 1.0 + 0.4 * noise(P * 6.0 / halfSize.x).w; }
void skin() {
    float lay = 3.0 * atan(P.z, P.x + 1e-6) + 2.5 * P.y / halfSize.x, seen = sharp(2.0 * halfSize.x);
    color *= 0.85 + 0.25 * cos(lay) * seen;
    slope.y -= 0.6 * sin(lay) * seen;
}
`;

/** A tyre round the axis, on a rim in the `accent` with five spokes. */
export const WHEEL = /* glsl */ `
${GRAINY}
void inside() { grainy(); }
void skin() {
    float radius = halfSize.x, from = length(P.xz) / radius, angle = atan(P.z, P.x + 1e-6);
    float rim = edge((0.64 - from) * radius, 0.0);
    float gap = edge((cos(5.0 * angle) + 0.2) * 0.06 * radius, 0.0) * edge((0.17 - abs(from - 0.39)) * radius, 0.0);
    float tread = ramp(0.5, 0.8, sin(28.0 * angle + 9.0 * abs(P.y) / halfSize.y)) * ramp(0.88, 0.93, from);
    color = mix(color, accent, rim * (1.0 - gap));
    cavity -= 0.6 * tread * sharp(0.2 * radius) + 0.7 * gap;
    metalness = 0.7 * rim * (1.0 - gap);
    roughness = mix(roughness, 0.35, rim);
}
`;
