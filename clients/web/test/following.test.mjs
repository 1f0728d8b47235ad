// The client among the nodes of a fleet: mocks that say just what a test tells them to, and real ones.
import assert from "node:assert/strict";
import { networkInterfaces } from "node:os";
import { test } from "node:test";
import { Route, nodeUrl } from "../dist/net/route.js";
import { ProtocolError, connect } from "../dist/node.js";
import { enter, fleet, framed, ground, listen, onMessages, welcome } from "./support.mjs";

const unsubscribed = { subscribe: false };
const unavailable = { type: "error", code: "unavailable", message: "soon" };
const redirect = (address) => ({ type: "error", code: "redirect", message: "elsewhere", address });
const admit = (...nodes) => ({ ...welcome, room: "hall", resume: "key", nodes });

/** It gives its `replies` to hellos in turn, and the last for ever; with none, it hangs up. */
async function node(t, ...replies) {
    const self = { replies, heard: [] };
    self.text = await listen(t, (socket) =>
        onMessages(socket, (request) => {
            self.socket = socket;
            self.say = (message) => socket.write(framed(message));
            if (request.type !== "ping") self.heard.push(request);
            if (!self.replies.length) socket.destroy();
            else if (request.type === "hello")
                self.say(self.replies.length > 1 ? self.replies.shift() : self.replies[0]);
            else if (self.moved) self.say({ type: "goodbye", reason: "moved", address: self.moved });
            else self.say({ type: "ok", req: request.req, tick: 7 });
        }),
    );
    self.address = { host: "127.0.0.1", port: Number(self.text.split(":")[1]) };
    return self;
}

test("a node is reached in the way that the client came, and never without its TLS", () => {
    const reach = (from, address) => nodeUrl({ host: "::1", port: 9, ...address }, new URL(from)).href;
    assert.equal(reach("tcp://a:1", { url: "wss://b/" }), "tcp://[::1]:9");
    assert.equal(reach("tls://a:1", { host: "b" }), "tls://b:9");
    assert.equal(reach("ws://a/x"), "ws://[::1]:9/ws");
    assert.equal(reach("wss://a/x"), "wss://[::1]:9/ws");
    assert.equal(reach("ws://a/x", { url: "wss://b/node-2/ws" }), "wss://b/node-2/ws");
    const bad = [{ url: "ws://b/ws" }, { url: "tls://b:1" }, { url: "b" }, { url: 5 }, { port: 0 }, { port: 65536 }];
    for (const address of [...bad, { port: "9" }, { host: "" }, { host: "a/b" }, { host: "a@b" }, { host: ":::" }])
        assert.throws(() => reach("wss://a/ws", address), ProtocolError, JSON.stringify(address));
});

test("a move is followed at once, a silent node is tried last, and only a whole round is followed by a pause", () => {
    const [route, from] = [new Route(), new URL("tcp://home:1")];
    route.redirect({ host: "own", port: 2 }, from);
    route.arrive(route.next, [{ host: "other", port: 3 }, { host: 7 }], 0);
    const steps = [() => route.leave(true, 60), ...[false, false, false, true].map((is) => () => route.retry(is))];
    assert.deepEqual(
        steps.map((step) => `${step()} ${route.next?.hostname ?? "home"}`),
        ["0 other", "0 home", "0 own", "0.1 other", "0.2 home"],
    );
    const pauses = [1, 2, 3, 4].map(() => {
        route.arrive(from, [], 100);
        route.move({ host: "next", port: 4 }, from);
        return route.leave(false, 100);
    });
    assert.deepEqual([route.next.hostname, pauses], ["next", [0, 0, 0.1, 0.2]]);
});

test("a first hello follows redirects, and waits for its room", async (t) => {
    const b = await node(t, unavailable, admit());
    const a = await node(t, redirect(b.address));
    await enter(t, a.text, { ...unsubscribed, room: "hall", token: "pass", reconnectTimeout: 0 });
    const hello = { type: "hello", protocol: 1, room: "hall", token: "pass" };
    assert.deepEqual([...a.heard, ...b.heard], Array(4).fill(hello));
});

test("a loop of redirects ends with its time, and a redirect to nowhere at once", async (t) => {
    const a = await node(t);
    a.replies = [redirect(a.address)];
    await assert.rejects(connect(a.text, { connectTimeout: 0.3, reconnectTimeout: 0 }), /redirected|no welcome/);
    assert.ok(a.heard.length <= 5 * 5, `${a.heard.length} hellos`);
    await assert.rejects(enter(t, (await node(t, redirect(undefined))).text), ProtocolError);
});

test("after a move, it resumes there, and a request keeps its promise", async (t) => {
    const [a, b] = [await node(t, admit()), await node(t, admit())];
    const client = await enter(t, a.text, unsubscribed);
    const statuses = [];
    client.on("status", ({ status, error }) => statuses.push(error?.reason ?? status));
    a.moved = b.address;
    assert.equal((await client.request({ type: "remove", target: 1 })).tick, 7);
    assert.deepEqual(b.heard, [{ ...a.heard[0], room: "hall", resume: "key" }, a.heard[1]]);
    assert.deepEqual(statuses, ["moved", "connected"]);
    assert.equal(client.node, `tcp://${b.text}`);
});

test("when its node dies, it asks the others, and then the first", async (t) => {
    const other = await node(t);
    const own = await node(t, admit(null, other.address));
    const first = await node(t, redirect(own.address), unavailable);
    other.replies = [redirect(own.address), admit()];
    const client = await enter(t, first.text, unsubscribed);
    own.replies = [];
    await client.request({ type: "pause" });
    assert.deepEqual([first.heard.length, other.heard.map(({ type }) => type)], [2, ["hello", "hello", "pause"]]);
});

test("it learns of a node that has joined since its welcome", async (t) => {
    const [own, late] = [await node(t, admit()), await node(t, admit())];
    const client = await enter(t, own.text, unsubscribed);
    own.say({ type: "heartbeat", tick: 1, paused: false, overloaded: false, pace: 1, speed: 1, nodes: [late.address] });
    await client.request({ type: "play" });
    own.replies = [];
    await client.request({ type: "pause" });
    assert.equal(late.heard.at(-1).type, "pause");
});

test("over TCP and WebSockets, a game goes on through a real drain and a real death", async (t) => {
    const six = Object.values(networkInterfaces()).some((all) => all.some(({ address }) => address === "::1"));
    const character = { shape: { type: "capsule", radius: 0.3, height: 1.8 }, character: {}, position: [0, 1, 0] };
    const scene = { bodies: [ground], players: { character } };
    const nodes = await fleet(t, scene, ["127.0.0.1", six ? "::1" : "127.0.0.1", "127.0.0.1"]);
    const admin = await enter(t, nodes[1].address);
    const player = await enter(t, `ws://${nodes[2].address}`, { role: "player", subscribe: { rate: 60 } });
    const [walker, { client: number }, spawns] = [await player.predict(), player.welcome, []];
    const own = () => player.frameAt().body(player.welcome.character);
    const play = async () => {
        spawns.push(admin.request({ type: "spawn", body: { ...ground, name: undefined, position: [0, -9, 0] } }));
        await Promise.all([spawns.at(-1), player.next("snapshot")]);
        for (const start = own()?.position[0] ?? 0; !(own()?.position[0] > start + 0.2); await player.next("snapshot"))
            walker.step({ velocity: [4, 0, 0] });
        while (walker.pending) await player.next("snapshot");
    };
    for (const blow of ["drain", "stop"]) {
        await play();
        const [{ address }] = (await admin.request({ type: "list_rooms" })).rooms;
        const back = player.next("status", { where: ({ status }) => status === "connected" });
        spawns.push(admin.request({ type: "spawn", body: { ...ground, name: undefined, position: [0, -9, 0] } }));
        const struck = nodes.findIndex((node) => node.address.endsWith(`:${address.port}`));
        await nodes.splice(struck, 1)[0][blow]();
        await Promise.all([back, enter(t, nodes[0].address, { role: "spectator" })]); // a newcomer knows only that node
    }
    await play();
    const ids = (await Promise.all(spawns)).map(({ id }) => id);
    const { bodies } = await admin.request({ type: "get_state" });
    assert.deepEqual(
        bodies.filter(({ name }) => !name).map(({ id }) => id),
        ids,
    );
    assert.deepEqual([player.welcome.client, player.frameAt().bodies.length], [number, bodies.length]);
});
