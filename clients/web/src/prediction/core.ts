// Feeds the prediction library from the mirror, and reads its answers. Its structs are rows of doubles.
import { POSE_WIDTH } from "../packed/track.js";
import type { Quat, Vec3 } from "../wire.js";
import type { MirroredBody, OwnCharacter } from "../world/entities.js";
import type { Mirror } from "../world/mirror.js";
import { PRIMITIVES, type StockedShape } from "../world/shape.js";
import type { Library } from "./library.js";

const ROW_LENGTH = 35; // of the longest struct, kerf_predict_character
const NO_VELOCITY = [0, 0, 0];

export type PredictedState = OwnCharacter & { position: Vec3; rotation: Quat };

export class PredictionCore {
    private readonly predictor: number;
    private readonly pointer: number;
    private view: Float64Array;

    constructor(private readonly library: Library) {
        this.predictor = library.kerf_predictor_create();
        this.pointer = library.malloc(8 * ROW_LENGTH) >>> 0;
        this.view = new Float64Array(0);
    }

    /** Where structs are passed. A call that grows the memory leaves an older view empty. */
    private get row(): Float64Array {
        if (!this.view.length) this.view = new Float64Array(this.library.memory.buffer, this.pointer, ROW_LENGTH);
        return this.view;
    }

    get pending(): number {
        return this.library.kerf_predictor_pending(this.predictor);
    }

    /** After a snapshot. Without a character, there is nothing to predict until the next. */
    reconcile(mirror: Mirror, own: MirroredBody | undefined, tickRate: number, timeScale: number): void {
        const { library, predictor, row } = this;
        if (!own?.character || !own.controller) return library.kerf_predictor_begin(predictor, 0);
        const { velocity, groundNormal, groundVelocity, ground, grounded, sequence } = own.character;
        const newest = own.history.row(0);
        row.set([own.id, own.mass, own.layers, own.collidesWith, ...own.controller, tickRate, timeScale, mirror.tick]);
        row.set(own.history.rows.subarray(newest, newest + POSE_WIDTH), 16);
        row.set([...velocity, ...groundNormal, ...groundVelocity, ground, Number(grounded), sequence], 23);
        library.kerf_predictor_begin(predictor, this.pointer);
        for (let i = 0; i < mirror.all.length; i++) {
            const body = mirror.all[i];
            if (body.kind === "body" && body.goneTick === Infinity && !body.sensor) this.offer(body, mirror.tick);
        }
        library.kerf_predictor_reconcile(predictor);
    }

    private offer(body: MirroredBody, tick: number): void {
        const { row } = this;
        const { history, shape } = body;
        const newest = history.row(0);
        const earlier = history.row(1);
        const drifts = history.last === tick && !body.character && body.motion !== "static";
        row[0] = body.id;
        row[1] = body.layers;
        row[2] = body.collidesWith;
        row[3] = body.motion === "dynamic" ? body.mass : 0;
        row[4] = shape.serial;
        row[5] = shape.radius;
        row[13] = drifts ? tick - history.tickOf(earlier) : 0;
        for (let i = 0; i < POSE_WIDTH; i++) {
            row[6 + i] = history.rows[newest + i];
            row[14 + i] = history.rows[earlier + i];
        }
        const velocity = body.character?.groundVelocity ?? NO_VELOCITY;
        for (let i = 0; i < 3; i++) row[21 + i] = velocity[i];
        if (this.library.kerf_predictor_offer(this.predictor, this.pointer)) this.give(shape);
    }

    private give(shape: StockedShape): void {
        const { library, predictor } = this;
        if (shape.primitive && shape.size) {
            this.row.set(shape.size);
            return library.kerf_predictor_give_primitive(predictor, PRIMITIVES.indexOf(shape.primitive), this.pointer);
        }
        const { vertexCount, triangleCount } = shape;
        const block = library.malloc(24 * vertexCount + 12 * triangleCount) >>> 0;
        if (!block) return;
        const vertices = new Float64Array(library.memory.buffer, block, 3 * vertexCount);
        const triangles = new Uint32Array(library.memory.buffer, block + vertices.byteLength, 3 * triangleCount);
        for (let i = 0; i < vertices.length; i++) vertices[i] = shape.place(Math.floor(i / 3), i % 3);
        for (let i = 0; i < triangles.length; i++) triangles[i] = shape.vertexAt(i);
        library.kerf_predictor_give_mesh(predictor, block, vertexCount, triangles.byteOffset, triangleCount);
        library.free(block);
    }

    /** Returns the move's sequence number. */
    advance(velocity: Readonly<Vec3>, facing: Readonly<Vec3>, jump: boolean): number {
        this.row.set(velocity);
        this.row.set(facing, 3);
        this.row[6] = Number(jump);
        return this.library.kerf_predictor_advance(this.predictor, this.pointer) >>> 0;
    }

    withdraw(sequence: number): void {
        this.library.kerf_predictor_withdraw(this.predictor, sequence);
    }

    private putPose(position: Vec3, rotation: Quat): void {
        for (let i = 0; i < 3; i++) position[i] = this.row[i];
        for (let i = 0; i < 4; i++) rotation[i] = this.row[3 + i];
    }

    /** False while there is no character. */
    readState(state: PredictedState): boolean {
        if (!this.library.kerf_predictor_state(this.predictor, this.pointer)) return false;
        const { row } = this;
        this.putPose(state.position, state.rotation);
        for (let i = 0; i < 3; i++) {
            state.velocity[i] = row[7 + i];
            state.groundNormal[i] = row[10 + i];
            state.groundVelocity[i] = row[13 + i];
        }
        state.ground = row[16];
        state.grounded = row[17] !== 0;
        state.sequence = row[18];
        return true;
    }

    readPose(share: number, body: MirroredBody): void {
        if (this.library.kerf_predictor_pose(this.predictor, share, this.pointer))
            this.putPose(body.position, body.rotation);
    }
}
