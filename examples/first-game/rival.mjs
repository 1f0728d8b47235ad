// A player: it walks to the nearest melon and cuts it, until someone has won.
import { RefusedError, connect } from "@kerf/client";

const room = await connect(process.env.KERF_ADDRESS, { token: process.env.KERF_TOKEN });
const me = room.welcome.character;
let over = false;
room.on("event", (event) => (over ||= event.event === "message" && event.data.endsWith("wins!")));

while (!over) {
    await room.next("snapshot");
    const frame = room.frameAt();
    const here = frame.body(me)?.position;
    const melons = frame.bodies.filter((body) => body.shape.primitive === "sphere");
    if (!here || !melons.length) continue;

    const distanceTo = ({ position }) => Math.hypot(...position.map((value, axis) => value - here[axis]));
    const [melon] = melons.sort((a, b) => distanceTo(a) - distanceTo(b));
    const [x, y, z] = melon.position;
    const distance = distanceTo(melon);
    const speed = Math.min(distance - 1, 1.5);
    const velocity = [x - here[0], 0, z - here[2]].map((way) => (speed * way) / distance);
    await room.request({ type: "move", target: me, velocity, facing: velocity });
    if (distance > 2) continue;

    const blade = [[x - 0.6, y - 0.6, z], [x + 0.6, y - 0.6, z], [x + 0.6, y + 0.6, z], [x - 0.6, y + 0.6, z]];
    try {
        await room.request({ type: "cut", target: melon.id, blade, push: 2, seen_tick: frame.tick });
    } catch (error) {
        if (!(error instanceof RefusedError)) throw error; // a refusal means too soon, too far or too late
    }
}
await room.close();
