// Patterns of wood. Each defines `skin` and `inside`, in the terms of solid.ts.

/** Rings round y. Sawn wood comes from beside the heart, and round wood holds it. */
const GRAIN = /* glsl */ `
void grain(vec3 p, vec3 heart, float spacing) {
    p -= heart;
    vec4 sway = noise(p * vec3(1.0, 0.16, 1.0) / (7.0 * spacing));
    float radius = length(p.xz) + sway.w * 1.5 * spacing;
    float year = radius / spacing + 0.6 * noise(vec3(radius / spacing * 0.4, 3.0, 5.0)).w, season = fract(year);
    float late = mix(0.35, ramp(0.25, 0.85, season) * ramp(1.0, 0.87, season), sharp(spacing));
    vec4 fibre = noise(beneath(0.2 * spacing) * vec3(1.0, 0.04, 1.0) * 5.0 / spacing);
    color *= mix(vec3(1.12), vec3(0.72, 0.6, 0.5), late) * (1.0 + 0.2 * fibre.w + 0.22 * sway.x);
    slope += 0.07 * fibre.xyz * vec3(1.0, 0.0, 1.0);
    roughness -= 0.1 * late;
}

void wood() {
    vec3 luck = dice(vec3(seed * 256.0));
    float wide = min(max(halfSize.x, halfSize.z), 0.5);
    vec3 heart = form == BOX ? (luck - 0.5) * vec3(1.4 * wide, 20.0, 1.4 * wide) : vec3(0.0, 20.0 * seed, 0.0);
    color *= 0.9 + 0.2 * luck.y;
    grain(P, heart, clamp(wide / 9.0, 0.004, 0.035));
}
`;

export const WOOD = /* glsl */ `
${GRAIN}
void skin() { wood(); }
void inside() { wood(); }
`;

/** A floor or a wall of boards, which run along the axis. */
export const BOARDS = /* glsl */ `
${GRAIN}
void inside() { wood(); }

void skin() {
    const vec2 BOARD = vec2(0.3, 3.0);
    vec2 grid = vec2(abs(N.x) > abs(N.z) ? P.z : P.x, P.y) / BOARD;
    grid.y += dice(vec3(grid.x)).x;
    vec2 seam = (fract(grid + 0.5) - 0.5) * BOARD, within = fract(grid) * BOARD;
    vec3 luck = dice(vec3(grid, 0.0)) - 0.5;
    color *= 1.0 + 0.5 * luck.x * sharp(1.5);
    cavity -= 0.8 * max(line(seam.x, 0.005), line(seam.y, 0.004));
    grain(vec3(within, 0.0), luck * vec3(0.5, 50.0, 0.4), 0.025);
}
`;

/** Bark round the axis, and sawn ends. `accent` is the wood of those. */
export const LOG = /* glsl */ `
${GRAIN}
float radius() { return min(halfSize.x, halfSize.z); }

void inside() {
    grain(P, vec3(0.0), radius() / 13.0);
    float out_ = length(P.xz / halfSize.xz);
    color *= mix(vec3(0.85, 0.7, 0.58), vec3(1.0), ramp(0.35, 0.6, out_));
    vec4 check = noise(vec3(normalize(P.xz + 1e-6) * 2.5, P.y * 0.3 / radius()) + 0.04 * noise(P * 9.0 / radius()).xyz);
    cavity -= 0.6 * line(check.w * radius() * out_, 0.004 * radius()) * ramp(0.1, 0.4, check.x);
    float bark = out_ + 0.03 * noise(P * 7.0 / radius()).w;
    color = mix(color, outer * 0.7, edge((bark - 0.92) * radius(), 0.01 * radius()));
}

void skin() {
    if (abs(N.y) > 0.8) {
        color = accent;
        inside();
        return;
    }
    float size = min(radius(), 0.5);
    vec3 p = P * vec3(1.0, 0.2, 1.0) * 7.0 / size;
    vec4 plates = noise(p + 0.2 * noise(P * 10.0 / size).xyz), flakes = octaves(P * 14.0 / size);
    float ridge = mix(0.7, ramp(0.0, 0.3, abs(plates.w)), sharp(0.1 * size));
    color *= (0.45 + 0.8 * ridge) * (1.0 + 0.45 * flakes.w);
    slope += plates.xyz * vec3(1.0, 0.2, 1.0) * clamp(plates.w * 12.0, -1.0, 1.0) * (1.2 - ridge) * 1.3;
    slope += 0.35 * flakes.xyz;
    cavity = 0.55 + 0.45 * ridge;
    roughness = 0.9;
}
`;

/** A frame and a brace on each side of a box, over planks that lie deeper. */
export const CRATE = /* glsl */ `
${GRAIN}
void inside() { wood(); }

void skin() {
    vec3 u, v;
    faceAxes(u, v);
    vec2 size = vec2(dot(halfSize, u), dot(halfSize, v)), at = vec2(dot(P, u), dot(P, v)), room = size - abs(at);
    float beam = 0.24 * min(size.x, size.y), side = floor(dot(N, vec3(1.0, 2.0, 3.0)) + 0.5);
    vec2 rise = normalize(size * vec2(sign(side), 1.0)), off = vec2(-rise.y, rise.x);
    float frame = min(room.x, room.y) - beam, brace = abs(dot(at, off)) - 0.5 * beam, board;
    vec2 along; // the place along and across its board
    if (frame < 0.0) {
        bool upright = room.y > beam;
        along = upright ? vec2(at.y, room.x) : vec2(at.x, room.y);
        board = upright ? sign(at.x) : 2.0 * sign(at.y);
        cavity -= 0.7 * line(room.y - beam, 0.02 * beam);
        float nail = line(length(room - 0.5 * beam), 0.08 * beam);
        color = mix(color * 1.08, vec3(0.04), nail);
    } else if (brace < 0.0) {
        along = vec2(dot(at, rise), dot(at, off));
        board = 3.0;
        cavity -= 0.7 * line(frame, 0.03 * beam);
    } else {
        vec2 seen = at - vec2(dot(V, u), dot(V, v)) / max(dot(V, N), 0.25) * 0.25 * beam, left = size - abs(seen);
        float clear = min(min(left.x, left.y) - beam, abs(dot(seen, off)) - 0.5 * beam);
        float width = (size.y - beam) * 0.5, row = seen.y / width;
        along = vec2(seen.x, fract(row) * width);
        board = 9.0 + floor(row);
        cavity = mix(0.55, 1.0, ramp(0.0, 0.5 * beam, clear));
        cavity *= 1.0 - 0.85 * line((fract(row + 0.5) - 0.5) * width, 0.035 * beam) * step(0.0, clear);
        color *= 0.88;
    }
    vec3 luck = dice(vec3(board, side, seed * 256.0));
    color *= (0.82 + 0.36 * luck.x) * (0.85 + 0.3 * seed);
    grain(vec3(along.y, along.x, 0.0), (luck - 0.5) * vec3(2.0, 99.0, 3.0) * beam, 0.16 * beam);
}
`;
