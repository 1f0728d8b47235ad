// The game's back end: a point for each whole melon that is cut, and a new melon in its place.
import { connect } from "@kerf/client";

const GOAL = 10;
const scores = new Map();
let grown = 0;

const room = await connect(process.env.KERF_ADDRESS, { token: process.env.KERF_TOKEN });
console.log(`The first to cut ${GOAL} melons wins.`);

room.on("event", async (event) => {
    if (event.event !== "cut") return;
    const before = room.frameAt(); // an event comes ahead of the snapshot that shows it
    const player = before.body(event.cutter ?? 0)?.name;
    if (!player || before.body(event.body)?.shape.primitive !== "sphere") return;

    const score = (scores.get(player) ?? 0) + 1;
    scores.set(player, score);
    if (score === GOAL) scores.clear();
    const news = score === GOAL ? `${player} wins!` : `${player} has ${score}`;
    console.log(news);

    const angle = 2.4 * grown++;
    const position = [5 * Math.cos(angle), 4, 5 * Math.sin(angle)];
    const melon = { material: "melon", position, shape: { type: "sphere", radius: 0.4 } };
    const commands = [
        { type: "message", data: news },
        { type: "spawn", body: melon },
    ];
    await room.request({ type: "batch", commands });
});
