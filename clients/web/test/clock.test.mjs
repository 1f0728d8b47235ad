// The clock and the history, on made-up time.
import assert from "node:assert/strict";
import { test } from "node:test";
import { RoomClock } from "../dist/world/clock.js";
import { History } from "../dist/world/history.js";
import { assertNear, assertSameRotation, seeded } from "./support.mjs";

/** A room at 60 Hz with a snapshot every third tick, each up to `jitter` seconds late, and a game that draws at 144 Hz. */
function room({ jitter = 0, delay, seed = 1 } = {}) {
    const random = seeded(seed);
    const r = { now: 0, tick: 0, rate: 60, newest: 0, next: 3, coming: [] };
    r.clock = new RoomClock(() => r.now, delay);
    r.clock.interval = 3;
    r.clock.set(0, false, 1, 1);
    r.clock.hear(0, true);
    r.play = (seconds) =>
        Array.from({ length: Math.round(144 * seconds) }, () => {
            r.now += 1 / 144;
            r.tick += r.rate / 144;
            for (; r.next <= r.tick; r.next += 3) r.coming.push({ tick: r.next, at: r.now + jitter * random() });
            while (r.coming[0]?.at <= r.now) r.clock.hear((r.newest = r.coming.shift().tick), false);
            const shown = r.clock.show();
            assert.ok(shown <= r.newest);
            return shown;
        });
    return r;
}

function assertPace(ticks, rate) {
    for (let i = 1; i < ticks.length; i++) assertNear((ticks[i] - ticks[i - 1]) * 144, rate, 0.1001 * rate);
}

test("frames keep their pace through jitter, and trail by little more than it", () => {
    for (let seed = 1; seed <= 10; seed++) {
        const r = room({ jitter: 0.04, seed });
        r.play(3);
        const ticks = r.play(10);
        assertPace(ticks, 60);
        assert.ok(r.tick - ticks.at(-1) < 3 + 1 + 2 * 0.04 * 60);
        assertNear(r.clock.tick, r.tick, 0.04 * 60);
    }
});

test("a delay that the game asks for is kept", () => {
    const r = room({ delay: 0.2 });
    assertNear(r.play(5).at(-1), r.tick - 12, 0.5);
    assertNear(r.clock.delay, 0.2, 1e-9);
});

for (const [speed, pace] of [
    [0.1, 1],
    [8, 1],
    [1, 0.5],
])
    test(`frames follow a speed of ${speed} and a pace of ${pace}`, () => {
        const r = room();
        r.play(1);
        r.clock.set(Math.floor(r.tick), false, speed, pace);
        r.rate = 60 * speed * pace;
        r.play(6);
        assertPace(r.play(2), r.rate);
    });

test("in a pause frames run on to the last snapshot, and never go back when play goes on", () => {
    const r = room();
    const before = r.play(1.02);
    r.clock.set(Math.floor(r.tick), true, 1, 1);
    r.rate = 0;
    const paused = r.play(0.5);
    assert.deepEqual([paused.at(-1), r.clock.tick], [60, 61]);
    r.clock.set(61, false, 1, 1);
    r.rate = 60;
    const all = [...before, ...paused, ...r.play(2)];
    assert.ok(all.every((tick, i) => !i || (tick >= all[i - 1] && tick - all[i - 1] < 0.5)));
});

test("a seek takes frames with it at once, either way, and a stall is leapt over", () => {
    const r = room();
    for (const tick of [600, 30]) {
        r.play(1);
        r.clock.hear((r.tick = r.newest = tick), true);
        r.next = tick + 3;
        assert.equal(r.clock.show(), tick);
    }
    r.now += 5;
    r.tick += 300;
    assertNear(r.play(0.1).at(-1), r.tick - 10, 10);
});

test("a history gives back any straight line that it was fed, and what rested did not creep", () => {
    const random = seeded(3);
    const history = new History(1);
    for (let tick = 0, previous = 0; tick < 3000; previous = tick, tick += 1 + Math.floor(5 * random())) {
        const horizon = Math.max(tick - 20 - Math.floor(tick / 20), 0);
        const row = history.add(tick, previous, horizon);
        history.rows[row] = 2 * tick;
        const wanted = horizon + (tick - horizon) * random();
        history.seek({ tick: wanted });
        assertNear(history.value(0), 2 * wanted, 1e-9);
    }
    const last = history.last;
    const row = history.add(last + 100, last + 97, last + 50);
    history.rows[row] = 0;
    history.seek({ tick: last + 96 });
    assert.equal(history.value(0), 2 * last);
});

test("a rotation turns evenly, and the short way", () => {
    const about = (angle) => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
    for (const angle of [0.001, 0.02, 1, 3]) {
        const history = new History(4);
        [about(0), about(angle).map((part) => -part)].forEach((rotation, tick) => {
            const row = history.add(tick, 0, 0);
            history.rows.set(rotation, row);
        });
        const rotation = [];
        history.seek({ tick: 0.25 });
        history.putRotation(0, rotation);
        assertSameRotation(rotation, about(angle / 4), 0.001);
        assertNear(Math.hypot(...rotation), 1, 1e-12);
    }
});
