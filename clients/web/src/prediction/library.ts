// The prediction library as wasm. clients/predict/include/kerf/predict.h says what its calls and structs mean.
import type { PredictOptions } from "../api.js";
import { UsageError } from "../errors.js";
import { messageOf } from "../net/codec.js";
import type { Platform } from "../net/link.js";

const VERSION = 1;

/** Pointers are offsets in `memory`. */
export interface Library {
    readonly memory: WebAssembly.Memory;
    _initialize(): void;
    malloc(bytes: number): number;
    free(pointer: number): void;
    kerf_predict_version(): number;
    kerf_predictor_create(): number;
    kerf_predictor_begin(predictor: number, character: number): void;
    kerf_predictor_offer(predictor: number, body: number): number;
    kerf_predictor_give_primitive(predictor: number, primitive: number, size: number): void;
    kerf_predictor_give_mesh(
        predictor: number,
        vertices: number,
        vertexCount: number,
        triangles: number,
        triangleCount: number,
    ): void;
    kerf_predictor_reconcile(predictor: number): void;
    kerf_predictor_advance(predictor: number, move: number): number;
    kerf_predictor_withdraw(predictor: number, sequence: number): void;
    kerf_predictor_pending(predictor: number): number;
    kerf_predictor_state(predictor: number, state: number): number;
    kerf_predictor_pose(predictor: number, share: number, pose: number): number;
}

/** The C library links its output streams along with its formatting of numbers. Nothing writes to them. */
const BAD_DESCRIPTOR = (): number => 8;
const IMPORTS = {
    wasi_snapshot_preview1: { fd_close: BAD_DESCRIPTOR, fd_seek: BAD_DESCRIPTOR, fd_write: BAD_DESCRIPTOR },
};

/** Each call gives an instance of its own, whose memory goes when it does. */
export async function loadLibrary(wasm: PredictOptions["wasm"], platform: Platform): Promise<Library> {
    let library: Library;
    try {
        wasm ??= new URL("../kerf_predict.wasm", import.meta.url);
        const source = typeof wasm === "string" || wasm instanceof URL ? await platform.load(wasm) : wasm;
        library = (await WebAssembly.instantiate(source as BufferSource, IMPORTS)).instance
            .exports as unknown as Library;
    } catch (cause) {
        const name = typeof wasm === "string" || wasm instanceof URL ? String(wasm) : "kerf_predict.wasm";
        throw new UsageError(`${name} can't be loaded: ${messageOf(cause)}`, { cause });
    }
    if (typeof library.kerf_predict_version !== "function" || library.kerf_predict_version() !== VERSION)
        throw new UsageError("the wasm is not the kerf_predict.wasm of this version of the client");
    library._initialize();
    return library;
}
