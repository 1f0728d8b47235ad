// Times manifold's SplitByPlane for the benchmark, on a mesh and planes that manifold_peer.c wrote.
// usage: node manifold.mjs PACKAGE_FOLDER JOB_FILE
// It prints, for each plane, the least processor time in ms and the volume in front of the plane.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, jobFile] = process.argv.slice(2);
const wasm = await (await import(pathToFileURL(join(folder, "manifold.js")))).default();
wasm.setup();

const job = new Float64Array(new Uint8Array(readFileSync(jobFile)).buffer);
const [repeats, planeCount, vertexCount, triangleCount] = job;
let at = 4;
const take = (count) => job.subarray(at, (at += count));
const planes = take(4 * planeCount);
const vertProperties = Float32Array.from(take(3 * vertexCount));
const triVerts = Uint32Array.from(take(3 * triangleCount));

const solid = new wasm.Manifold(new wasm.Mesh({ numProp: 3, vertProperties, triVerts }));
if (solid.numTri() === 0) throw new Error("manifold refused the mesh");

function split(plane) {
    const [x, y, z, offset] = planes.subarray(4 * plane, 4 * plane + 4);
    const start = process.cpuUsage();
    const halves = solid.splitByPlane([x, y, z], offset);
    // Manifold is lazy: asking for the triangles makes sure that both halves have been worked out.
    if (halves.some((half) => half.numTri() === 0)) throw new Error("manifold did not cut the mesh");
    const { user, system } = process.cpuUsage(start);
    const volume = halves[0].volume();
    for (const half of halves) half.delete();
    return { ms: (user + system) / 1000, volume };
}

// The first calls compile the code and grow the heap.
for (let i = 0; i < 2; i++) split(0);
console.log(JSON.parse(readFileSync(join(folder, "package.json"))).version, process.version);
for (let plane = 0; plane < planeCount; plane++) {
    const runs = Array.from({ length: repeats }, () => split(plane));
    console.log(Math.min(...runs.map((run) => run.ms)), runs[0].volume);
}
