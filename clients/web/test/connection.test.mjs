// Connecting, requests, drops and the end, against a real server and against mocks.
import { encode } from "@msgpack/msgpack";
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { test } from "node:test";
import { createServer } from "node:tls";
import { promisify } from "node:util";
import { parseAddress } from "../dist/net/link.js";
import { ClosedError, ProtocolError, RefusedError, TimeoutError, UsageError, connect } from "../dist/node.js";
import {
    enter,
    framed,
    ground,
    kerf,
    listen,
    mock,
    onMessages,
    patient,
    scratch,
    serve,
    upstreamOf,
    welcome,
} from "./support.mjs";

const ball = (name, x = 0) => ({ name, shape: { type: "sphere", radius: 0.5 }, position: [x, 0.5, 0] });
const status = (client, wanted) => client.next("status", { where: ({ status }) => status === wanted });
const unsubscribed = { subscribe: false };

/** A proxy whose `cut` drops the connection. While `deaf` is set, the server's replies are lost on the way. */
async function fragile(t, address) {
    const proxy = { deaf: false, refusing: false, attempts: [], heard: () => {} };
    proxy.address = await listen(t, (game) => {
        proxy.attempts.push(performance.now());
        if (proxy.refusing) return game.destroy();
        const server = upstreamOf(address);
        proxy.cut = () => [game, server].forEach((socket) => socket.destroy());
        game.pipe(server);
        onMessages(server, (message, bytes) => (proxy.deaf ? proxy.heard(message) : game.write(framed(bytes))));
        server.on("close", () => game.end());
    });
    return proxy;
}

test("addresses may leave out the scheme, the port and the path", () => {
    const parsed = (address, scheme = "ws") => parseAddress(address, scheme).href;
    assert.equal(parsed("game.test", "tcp"), "tcp://game.test:7777");
    assert.equal(parsed(" [::1]\n"), "ws://[::1]:7777/ws");
    assert.equal(parsed("game.test:80", "wss"), "wss://game.test:80/ws");
    assert.equal(parsed("https://game.test/kerf/#token=x"), "wss://game.test/kerf/ws");
    assert.equal(parsed(new URL("ws://game.test:1/other?a=b")), "ws://game.test:1/other?a=b");
    for (const bad of ["", "ftp://game.test", "game.test:99999", "tcp://"])
        assert.throws(() => parsed(bad), UsageError);
});

for (const scheme of ["tcp", "ws"])
    test(`over ${scheme}, requests get their own replies, and refusals their code and place`, async (t) => {
        const { address } = await serve(t, { bodies: [ground] });
        const client = await enter(t, `${scheme}://${address}`);
        const content =
            "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n" + "# padding\n".repeat(200_000);
        const [first, second, { hits }] = await Promise.all([
            client.request({ type: "spawn", body: ball("a") }),
            client.request({
                type: "spawn",
                body: {
                    shape: { type: "mesh", file: "a.obj", content: await new Blob([content]).arrayBuffer() },
                    position: [5, 0, 0],
                },
            }),
            client.request({ type: "raycast", origin: [9, 9, 0], direction: Float32Array.of(0, -1, 0) }),
        ]);
        assert.deepEqual([first.id, second.id, hits[0].distance], [2, 3, 9]);
        await assert.rejects(client.request({ type: "spawn", body: { shape: { type: "sphere", radius: -1 } } }), {
            name: "RefusedError",
            code: "invalid",
            place: "body.shape.radius",
        });
        assert.equal((await client.request({ type: "get_state" })).bodies.length, 3);

        await client.close();
        assert.equal(client.status, "closed");
        await assert.rejects(client.request({ type: "ping" }), { name: "ClosedError", reason: "closed" });
        await assert.rejects(client.next("event"), ClosedError);
    });

test("what the server could not read is refused before it is sent, and any key may be in another's data", async (t) => {
    const client = await enter(t, (await serve(t, {})).address);
    const say = (data) => client.request({ type: "message", data });
    const nested = (depth) => (depth ? [nested(depth - 1)] : 1);
    await assert.rejects(say({ chat: ["a\0b"] }), { name: "UsageError", message: /^data\.chat\[0\] .*zero/ });
    for (const data of [
        "😀".slice(1),
        { "\0": 1 },
        nested(32),
        Array(2_000_000).fill(0),
        1n,
        new Map(),
        "x".repeat(16 << 20),
    ])
        await assert.rejects(say(data), UsageError);
    await assert.rejects(say(nested(31)), RefusedError);
    await assert.rejects(client.request({ type: "subscribe", encoding: "plain" }), /call subscribe/);
    await assert.rejects(client.subscribe({ rat: 5 }), /no key of a subscription "rat"/);
    assert.throws(() => client.on("cut", () => {}), /no notice "cut"; there are: event/);

    const data = JSON.parse('{"list": [{"__proto__": {"admin": true}}], "__proto_x": "😀"}');
    const [event] = await Promise.all([client.next("event"), say(data)]);
    assert.deepEqual(event.data, data);
    assert.equal(event.data.list[0].admin, undefined);
});

test("a request past a lesser role's limit is refused, and a refusal that names none leaves none waiting", async (t) => {
    const watcher = await enter(t, (await serve(t, {})).address, { role: "spectator" });
    const data = "x".repeat(watcher.welcome.max_message_bytes);
    await assert.rejects(watcher.request({ type: "message", data }), UsageError);
    await watcher.request({ type: "ping" });

    const address = await mock(t, (_, send) => send({ type: "error", code: "invalid", message: "bad" }), welcome);
    await assert.rejects((await enter(t, address, unsubscribed)).request({ type: "pause" }), RefusedError);
});

test("a token is asked for before each attempt, and a bad one is refused", async (t) => {
    const env = { KERF_SECRET: "a secret that is long enough to draw no warning" };
    const proxy = await fragile(t, (await serve(t, {}, [], env)).address);
    await assert.rejects(connect(proxy.address, patient), { name: "RefusedError", code: "unauthorized" });
    const tokens = [kerf(["token", "--role", "spectator"], env), kerf(["token", "--role", "spectator"], env), "stale"];
    const client = await enter(t, proxy.address, { token: async () => tokens.shift() });
    await assert.rejects(client.request({ type: "pause" }), { code: "forbidden" });
    proxy.cut();
    await status(client, "connected");
    proxy.cut();
    assert.equal((await client.closed).code, "unauthorized");
});

test("after a drop, each request is applied once and answered once, and the subscription is renewed", async (t) => {
    const { address } = await serve(t, { bodies: [ground, ball("far", 45)] });
    const [proxy, other] = [await fragile(t, address), await fragile(t, address)];
    let place = proxy.address;
    const client = await enter(t, () => place, { subscribe: { interest: { center: [45, 0, 0], radius: 5 } } });
    const [{ client: number }, before] = [client.welcome, [...client.frame().bodies]];
    client.setInterest({ center: [0, 0, 0], radius: 5 });
    while (client.frameAt().body("far")) await client.next("snapshot");

    proxy.deaf = true;
    const applied = client.request({ type: "spawn", body: ball("applied") });
    await new Promise((resolve) => (proxy.heard = ({ id }) => id === 3 && resolve()));
    place = other.address;
    proxy.cut();
    assert.equal((await status(client, "reconnecting")).error.reason, "lost");
    assert.ok(client.frame().body("ground"));
    const heard = client.next("event", { where: ({ event, id }) => event === "spawned" && id === 4 });
    const queued = client.request({ type: "spawn", body: ball("queued", 2) });
    assert.deepEqual([(await applied).id, (await queued).id, (await heard).id], [3, 4, 4]);
    assert.deepEqual([client.welcome.client, client.welcome.resumed, other.attempts.length], [number, true, 1]);

    while (!client.frameAt().body("queued")) await client.next("snapshot");
    assert.deepEqual(
        client
            .frameAt()
            .bodies.map(({ name }) => name)
            .sort(),
        ["applied", "ground", "queued"],
    );
    assert.ok(!before.includes(client.frameAt().body("ground")));
});

test("attempts to come back grow apart, and end with all that was waiting", async (t) => {
    const proxy = await fragile(t, (await serve(t, {})).address);
    const client = await enter(t, proxy.address, { reconnectTimeout: 0.7 });
    proxy.refusing = true;
    proxy.cut();
    await assert.rejects(client.request({ type: "ping" }), ClosedError);
    assert.ok((await client.closed) instanceof ClosedError);
    // At once, and then after at least 0.05, 0.1, 0.2 and 0.4 s, but for a last one at the end.
    assert.ok(proxy.attempts.length <= 1 + 6, `${proxy.attempts.length} attempts`);
});

test("a client that is forgotten joins anew, unless it is told not to; a closed room ends it", async (t) => {
    const [first, second] = [await serve(t, {}), await serve(t, { bodies: [ball("new")] })];
    let place = first.address;
    const [forgotten, strict] = [await enter(t, () => place), await enter(t, () => place, { rejoin: false })];
    const unsure = assert.rejects(forgotten.request({ type: "message", data: 1, tick: 1e9 }), { reason: "forgotten" });
    place = second.address;
    await Promise.all([first.stop(), unsure]);
    await forgotten.next("snapshot");
    assert.deepEqual([forgotten.welcome.resumed, forgotten.frameAt().bodies[0].name], [false, "new"]);
    assert.deepEqual([(await strict.closed).code, (await strict.closed).place], ["not_found", "resume"]);

    const admin = await enter(t, second.address, unsubscribed);
    await admin.request({ type: "create_room", room: "side", scene: {} });
    const guest = await enter(t, second.address, { room: "side" });
    await admin.request({ type: "close_room", room: "side" });
    assert.equal((await guest.closed).reason, "room_closed");
});

test("when its room is restarted, a client joins the new world, unless it is told not to", async (t) => {
    const { address } = await serve(t, { bodies: [ball("old"), ball("older", 2)] }, ["--paused"]);
    const [client, other] = [
        await enter(t, address, { token: "", room: "" }),
        await enter(t, address, { rejoin: false }),
    ];
    client.frame();
    const waiting = assert.rejects(client.request({ type: "remove", target: 1 }));
    await Promise.all([
        client.next("snapshot"),
        client.request({ type: "load_scene", scene: { bodies: [ball("new", 9)] } }),
        waiting,
    ]);
    const { bodies, removed, jumped } = client.frame();
    assert.deepEqual(
        [bodies.map(({ name, position }) => [name, position[0]]), removed.length, jumped],
        [[["new", 9]], 2, true],
    );
    assert.equal((await other.closed).reason, "restarted");
});

test("over TLS, the proxy's certificate must be trusted", async (t) => {
    const { address } = await serve(t, { bodies: [ground] });
    const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(scratch(t), name));
    const request =
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
    execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
    const ending = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (game) =>
        pipeline(game, upstreamOf(address), game, () => {}),
    );
    const secure = `tls://${await listen(t, (socket) => ending.emit("connection", socket))}`;
    await assert.rejects(connect(secure, patient), /self.signed certificate/);

    const game = `const client = await (await import("${new URL("../dist/node.js", import.meta.url)}")).connect("${secure}", { connectTimeout: 120 });
        console.log(client.frame().bodies[0].name);
        await client.close();`;
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: cert };
    assert.equal(
        (await promisify(execFile)(process.execPath, ["--input-type=module", "-e", game], { env })).stdout,
        "ground\n",
    );
});

test("a server that is not there, or falls silent, is found out", async (t) => {
    const hangsUp = await listen(t, (socket) => socket.destroy());
    for (const scheme of ["tcp", "ws"])
        await assert.rejects(connect(`${scheme}://${hangsUp}`, patient), {
            name: "ClosedError",
            reason: "unreachable",
        });
    const mute = await listen(t, () => {});
    await assert.rejects(connect(`ws://${mute}`, { connectTimeout: 0.05 }), TimeoutError);
    await assert.rejects(connect(mute, { ...patient, signal: AbortSignal.timeout(20) }), { reason: "closed" });
    await assert.rejects(connect(mute, { connectTimeout: NaN }), /connectTimeout must be/);
    await assert.rejects(connect(mute, { rol: "player" }), /no option "rol"/);

    const greeter = await listen(t, (socket) => socket.write(framed(welcome)));
    const client = await enter(t, greeter, { ...unsubscribed, silenceTimeout: 0.1 });
    assert.match((await client.closed).message, /silent for 0.1 s/);
    const waiter = await enter(t, await mock(t, () => {}), unsubscribed);
    await assert.rejects(waiter.next("event", { timeout: 0 }), /no event notice/);
});

test("nonsense ends the client with its cause, and takes no memory", async (t) => {
    const web = await listen(t, (socket) => socket.end("HTTP/1.1 400 Bad Request\r\n\r\n"));
    await assert.rejects(connect(web, patient), { name: "ProtocolError", message: /it is not Kerf/ });

    const cases = [
        [Buffer.from("dcffff".repeat(30000), "hex"), /ends too soon/],
        [Uint8Array.of(0xc1), /not Kerf's protocol/],
        [new Uint8Array(0), /ends too soon/],
        [new Uint8Array(100_001), /more than 100000 bytes/],
        [encode([1]), /no object/],
        [{ type: "snapshot", tick: -1 }, /"snapshot" whose "tick"/],
        [{ type: "bodies", bodies: [{ id: 1, motion: "static", shape: 7 }] }, /"shape"/],
        [{ type: "projectiles", projectiles: [{ id: 1, weapon: "", count: 1e6 }] }, /maxWorldBytes/],
    ];
    for (const [message, cause] of cases) {
        const address = await mock(t, (_, send) => send(message), { ...welcome, resume: "key" });
        const client = await enter(t, address, { ...unsubscribed, maxMessageBytes: 100_000, maxWorldBytes: 1 << 20 });
        await assert.rejects(
            client.request({ type: "pause" }),
            (error) => error instanceof ProtocolError && cause.test(error.message),
        );
    }
});

test("messages are whole however the bytes are split, and whoever awaited a reply hears the next", async (t) => {
    const address = await mock(t, async ({ req, type }, _, socket) => {
        const bytes = Buffer.concat(
            [
                { type: "ok", req, tick: 5 },
                { type: "novelty", req: undefined },
            ].map((m) => framed(encode(m, { ignoreUndefined: true }))),
        );
        if (type === "pause") return socket.write(bytes);
        for (const byte of bytes)
            await new Promise((resolve) => socket.write(Uint8Array.of(byte), () => setImmediate(resolve)));
    });
    const client = await enter(t, address, unsubscribed);
    for (const type of ["pause", "play"]) {
        assert.equal((await client.request({ type })).tick, 5);
        assert.equal((await client.next("message")).type, "novelty");
    }
});

test("of many interests only the first and the last are sent, and a refused one is told of", async (t) => {
    const client = await enter(t, (await serve(t, { bodies: [{ ...ball("far", 900), motion: "static" }] })).address);
    const sent = client.traffic.bytesSent;
    for (let x = 0; x <= 100; x++) client.setInterest({ center: [x, 0, 0], radius: x < 100 ? 1000 : 1 });
    while (client.frameAt().body("far")) await client.next("snapshot");
    assert.ok(client.traffic.bytesSent - sent < 1000);
    client.setInterest({ radius: -1 });
    assert.equal((await client.next("refusal")).place, "interest.radius");
});
