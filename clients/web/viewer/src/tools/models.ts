// Sends a user's mesh files to the server, which makes bodies of them.
import { MathUtils, type Vector2, Vector3 } from "three";
import { complain, toast } from "../page/notices.js";
import type { Room } from "../room.js";
import type { View } from "../view.js";

const MAX_FILES = 16;
/** Of a message, for all but the file. */
const ENVELOPE_BYTES = 8192;
/** A model's longest side, as a share of the camera's distance. */
const SIZE_IN_DISTANCES = 0.17;
const MATERIAL = { density: 500, color: "#7fb4d9", cap: "#f3ead8" };

const isModel = (file: File): boolean => /\.(obj|stl|gltf|glb)$/i.test(file.name);

function dataUri(file: File): Promise<string> {
    return new Promise((resolve, reject) => {
        const reader = new FileReader();
        reader.onload = () => resolve(String(reader.result));
        reader.onerror = () => reject(reader.error);
        reader.readAsDataURL(file);
    });
}

/** Puts the buffers that came with a .gltf into it, and leaves its images out. The server judges a broken one. */
async function selfContained(model: File, files: readonly File[]): Promise<Blob> {
    let gltf: { buffers?: unknown; images?: unknown };
    try {
        gltf = JSON.parse(await model.text());
    } catch {
        return model;
    }
    if (!Array.isArray(gltf?.buffers)) return model;
    for (const buffer of gltf.buffers as ({ uri?: unknown } | null)[]) {
        if (typeof buffer?.uri !== "string" || buffer.uri.startsWith("data:")) continue;
        const wanted = buffer.uri.replace(/.*[/\\]/, "");
        const file = files.find(({ name }) => [name, encodeURI(name), encodeURIComponent(name)].includes(wanted));
        if (!file) throw new Error(`${model.name} needs ${wanted}. Add the two together.`);
        buffer.uri = await dataUri(file);
    }
    delete gltf.images;
    return new Blob([JSON.stringify(gltf)]);
}

async function addModel(room: Room, model: File, files: readonly File[], place: Vector3, fit: number): Promise<void> {
    const blob = /\.gltf$/i.test(model.name) ? await selfContained(model, files) : model;
    const limit = room.client.welcome.max_message_bytes;
    const mebibytes = (bytes: number): string => `${Number((bytes / 2 ** 20).toPrecision(3))} MiB`;
    if (blob.size + ENVELOPE_BYTES > limit)
        throw new Error(`${model.name} has ${mebibytes(blob.size)}, and the server takes up to ${mebibytes(limit)}.`);
    const content = new Uint8Array(await blob.arrayBuffer());
    const zIsUp = /\.stl$/i.test(model.name); /* by the custom of CAD programs and printers */
    const { warning } = await room.act({
        type: "spawn",
        body: {
            shape: { type: "mesh", file: model.name, content, fit },
            material: MATERIAL,
            position: place.toArray(),
            rotation: zIsUp ? [-Math.SQRT1_2, 0, 0, Math.SQRT1_2] : undefined,
            data: { file: model.name },
        },
    });
    toast(warning ? `Added. ${withoutPlace(warning)}` : `Added ${model.name}`);
}

/** The user wrote no command, so the place in it means nothing to them. */
function withoutPlace(message: string): string {
    return message.replace(/^body\.shape[.\w]*: /, "");
}

/** Each model falls from above what is under the point. */
export async function addModels(room: Room, view: View, files: readonly File[], point: Vector2): Promise<void> {
    const models = files.filter(isModel);
    if (!models.length && files.length) toast(`${files[0].name} is not an OBJ, STL, glTF or GLB file.`, "error");
    if (models.length > MAX_FILES) toast(`Only the first ${MAX_FILES} files are added.`);
    const { distance } = view.orbit.now;
    const fit = MathUtils.clamp(SIZE_IN_DISTANCES * distance, 0.1, 20);
    const place = view
        .rayThrough(point)
        .at(Math.min(view.pick(point)?.distance ?? distance, 2 * distance), new Vector3());
    for (const model of models.slice(0, MAX_FILES)) {
        place.y += 1.1 * fit;
        const dismiss = toast(`Reading ${model.name}…`, "work");
        try {
            await addModel(room, model, files, place, fit);
        } catch (error) {
            if (error instanceof Error) error.message = withoutPlace(error.message);
            complain(error);
        }
        dismiss();
    }
}
