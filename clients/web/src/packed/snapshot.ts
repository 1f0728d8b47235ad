// The `data` of packed snapshots: streams of tracks, which leave, step and enter.
import type { Allowance } from "../allowance.js";
import { Bits, expect } from "./bits.js";
import { type Track, readTrack } from "./track.js";

const STREAM_BYTES = 128;
const MAX_IDS = 4_000_000; // in one list: more than all the bodies, soft bodies and projectiles of a world

function readIds(bits: Bits): number[] {
    const ids: number[] = [];
    for (let left = bits.count(1, MAX_IDS), id = 0; left; left--) ids.push((id = bits.idAfter(id)));
    return ids;
}

export interface Changes {
    /** Ids to take out of the picture first. */
    readonly removed: readonly number[];
    /** Tracks that have stepped or entered. */
    readonly tracks: readonly Track[];
}

export class SnapshotDecoder {
    private readonly streams = new Map<number, Track[]>();

    constructor(private readonly allowance: Allowance) {}

    /** After it has thrown, the decoder is of no more use. */
    decode(data: Uint8Array, full: boolean): Changes {
        const bits = new Bits(data);
        if (full) for (const id of this.streams.keys()) this.close(id);
        const removed = readIds(bits);
        for (const id of readIds(bits)) this.close(id);

        const blocks: number[] = [];
        for (let left = bits.count(10, MAX_IDS), id = 0; left; left--) {
            blocks.push((id = bits.idAfter(id)));
            if (!bits.flag()) continue;
            this.close(id);
            this.allowance.take(STREAM_BYTES);
            this.streams.set(id, []);
        }
        bits.align();

        const tracks: Track[] = [];
        for (const id of blocks) {
            const stream = this.streams.get(id);
            expect(stream !== undefined, "a stream has had no keyframe");
            this.readLeaving(bits, stream);
            this.readSteps(bits, stream, tracks);
            this.readEntering(bits, stream, tracks);
            bits.align();
        }
        return { removed, tracks };
    }

    private close(id: number): void {
        for (const track of this.streams.get(id) ?? []) this.allowance.give(track.bytes);
        if (this.streams.delete(id)) this.allowance.give(STREAM_BYTES);
    }

    private readLeaving(bits: Bits, stream: Track[]): void {
        let left = bits.count(1, stream.length);
        if (!left) return;
        let kept = 0;
        let at = 0;
        for (; left; left--) {
            const index = at + bits.number();
            expect(index < stream.length, "a track leaves that is not there");
            while (at < index) stream[kept++] = stream[at++];
            this.allowance.give(stream[at++].bytes);
        }
        while (at < stream.length) stream[kept++] = stream[at++];
        stream.length = kept;
    }

    private readSteps(bits: Bits, stream: Track[], changed: Track[]): void {
        for (let at = 0, least = 0, moving = true; at < stream.length; moving = !moving, least = 1) {
            const end = at + least + bits.count(0, stream.length - at - least);
            for (; at < end; at++) {
                if (moving) {
                    stream[at].step(bits);
                    changed.push(stream[at]);
                } else stream[at].rest();
            }
        }
    }

    private readEntering(bits: Bits, stream: Track[], changed: Track[]): void {
        let left = bits.count(1);
        if (!left) return;
        const near = new Float64Array(3);
        for (let id = 0; left; left--) {
            id = bits.idAfter(id);
            const track = readTrack(bits, id, near, this.allowance);
            stream.push(track);
            changed.push(track);
        }
        stream.sort((a, b) => a.id - b.id);
        for (let i = 1; i < stream.length; i++) expect(stream[i - 1].id < stream[i].id, "a track enters twice");
    }
}
