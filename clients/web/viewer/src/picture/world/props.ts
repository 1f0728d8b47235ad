// Models of what the server sends no shape for: wheels, ropes, springs, grenades, a character's visor and bullet holes.
import {
    Box3,
    Color,
    CylinderGeometry,
    LatheGeometry,
    CatmullRomCurve3,
    Quaternion,
    SphereGeometry,
    TubeGeometry,
    Vector2,
    Vector3,
} from "three";
import type { BufferGeometry } from "three";
import { blockOf, coatOf } from "../solids/model.js";
import { paintOf } from "../solids/paints.js";
import type { Paint } from "../solids/paints.js";
import { PATTERNS } from "../solids/patterns.js";
import type { Model, Solid, Solids } from "../solids/solids.js";

const UP = new Vector3(0, 1, 0);
const SPRING_TURNS = 10;
const way = new Vector3();
const middle = new Vector3();
const turn = new Quaternion();

function modelOf(geometry: BufferGeometry, paint: Paint): Model {
    const positions = geometry.getAttribute("position").array;
    const normals = geometry.getAttribute("normal").array;
    const block = blockOf("mesh", new Vector3(), new Box3().setFromArray(positions).getSize(new Vector3()));
    const indices = Uint32Array.from(geometry.getIndex()?.array ?? []);
    return { coats: [coatOf({ paint, block, positions, normals, indices })] };
}

/** Along y, 1 long and 1 in radius, for `span`. */
export function rodModel(paint: Paint): Model {
    return modelOf(new CylinderGeometry(1, 1, 1, 10), paint);
}

/** 1 in radius. */
export function beadModel(paint: Paint, sides = 10): Model {
    return modelOf(new SphereGeometry(1, sides, Math.ceil(0.6 * sides)), paint);
}

function springModel(): Model {
    const points = Array.from({ length: 8 * SPRING_TURNS + 1 }, (_, i) =>
        new Vector3().setFromCylindricalCoords(1, (i * Math.PI) / 4, i / (8 * SPRING_TURNS) - 0.5),
    );
    // It is wound eight times as long, so that the wire is round at a usual length.
    const coil = new CatmullRomCurve3(points.map((point) => point.setY(8 * point.y)));
    return modelOf(new TubeGeometry(coil, 16 * SPRING_TURNS, 0.16, 6).scale(1, 1 / 8, 1), paintOf(PATTERNS.metal));
}

/** Round y, 1 in radius. */
function wheelModel(): Model {
    const side = [
        [0, 0.27],
        [0.2, 0.27],
        [0.58, 0.22],
        [0.64, 0.31],
        [0.8, 0.34],
        [0.93, 0.31],
        [0.99, 0.24],
        [1, 0.12],
    ];
    const profile = [...side.map(([x, y]) => [x, -y]), ...side.reverse()].map(([x, y]) => new Vector2(x, y));
    return modelOf(new LatheGeometry(profile, 36), paintOf(PATTERNS.wheel));
}

export const PROPS = {
    wheel: wheelModel(),
    rope: rodModel(paintOf(PATTERNS.rope)),
    spring: springModel(),
    visor: beadModel(paintOf(PATTERNS.paint, { roughness: 0.08, metalness: 0.5 }, new Color(0x1b2a3f)), 24),
    grenade: beadModel(paintOf(PATTERNS.paint, { roughness: 0.4 }, new Color(0x3d4a26)), 16),
    hole: beadModel(paintOf(PATTERNS.plain, { roughness: 1 }, new Color(0x17130f)), 6),
} as const;

/** Stretches a rod or a spring between two points. */
export function span(solids: Solids, solid: Solid, from: Vector3, to: Vector3, radius: number): void {
    const length = way.subVectors(to, from).length();
    if (length > 0) turn.setFromUnitVectors(UP, way.divideScalar(length));
    solids.move(solid, middle.lerpVectors(from, to, 0.5).toArray(), turn.toArray());
    solids.scale(solid, radius, Math.max(length, 1e-6), radius);
}

/** Adds or removes solids until the list has this many. */
export function resize(solids: Solids, list: Solid[], count: number, model: Model): void {
    while (list.length < count) list.push(solids.add(model));
    for (const solid of list.splice(count)) solids.remove(solid);
}
