// Plays docs/first-game.md: its files, and its own command lines.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { enter, kerf, program, scratch } from "./support.mjs";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const page = readFileSync(join(root, "docs/first-game.md"), "utf8");
const files = [...page.matchAll(/this\sas `(.+?)`.*?^```\w+\n(.*?)^```/gms)].map((match) => match.slice(1));
const [, check, serve, referee, link, rival, replay, watch, ...rest] = [...page.matchAll(/^```sh\n(.*?)^```/gms)].map(
    (match) => match[1],
);

test("the page shows the example's files", () => {
    assert.equal(files.length, 3);
    for (const [name, text] of files) assert.equal(text, readFileSync(join(root, "examples/first-game", name), "utf8"));
    assert.deepEqual(rest, []);
});

test("the rival wins, the referee says so, and the match verifies", async (t) => {
    // The first commands install the package, which package.test.mjs covers.
    const cwd = scratch(t);
    mkdirSync(join(cwd, "node_modules/@kerf"), { recursive: true });
    symlinkSync(join(root, "clients/web"), join(cwd, "node_modules/@kerf/client"));
    for (const [name, text] of files) writeFileSync(join(cwd, name), text);

    const env = { PATH: `${dirname(program)}:${process.env.PATH}`, KERF_PORT: "0", KERF_LOG_LEVEL: "error" };
    const terminal = (commands) => {
        const shell = spawn("bash", ["-ec", commands], {
            cwd,
            env,
            detached: true,
            stdio: ["ignore", "pipe", "inherit"],
        });
        const exit = once(shell, "exit");
        const send = (signal) => shell.exitCode === null && !shell.signalCode && process.kill(-shell.pid, signal);
        t.after(() => send("SIGKILL"));
        const lines = createInterface(shell.stdout)[Symbol.asyncIterator]();
        return {
            line: async () => (await lines.next()).value,
            status: async () => (await exit)[0],
            interrupt: () => (send("SIGINT"), exit),
        };
    };

    assert.match(await terminal(check).line(), /^ok/);
    const server = terminal(serve);
    env.KERF_ADDRESS = (await server.line()).split(" ")[2];
    const backEnd = terminal(referee);
    assert.match(await backEnd.line(), /10 melons/);

    const token = (await terminal(link).line()).split("#token=")[1];
    const you = await enter(t, env.KERF_ADDRESS, { token });
    assert.equal(you.welcome.character, "player:you");
    const news = you.next("event", { where: ({ data }) => data?.endsWith("wins!") });
    const admin = kerf(["token", "--role", "admin", "--secret-file", join(cwd, "secret")]);
    await (await enter(t, env.KERF_ADDRESS, { token: admin, subscribe: false })).request({ type: "speed", speed: 8 });

    assert.equal(await terminal(rival).status(), 0);
    for (let score = 1; score < 10; score++) assert.equal(await backEnd.line(), `player:rival has ${score}`);
    assert.equal((await news).data, "player:rival wins!");
    await you.close();
    await backEnd.interrupt();
    await server.interrupt();

    const verifier = terminal(replay);
    const { ticks } = JSON.parse(await verifier.line());
    assert.equal(await verifier.status(), 0);
    const watcher = await enter(t, (await terminal(watch).line()).split(" ")[2]);
    assert.deepEqual([watcher.welcome.recording.last_tick, watcher.welcome.recording.finished], [ticks, true]);
    const { marks } = await watcher.request({ type: "get_marks", slots: 1 });
    assert.ok(marks.find(({ event }) => event === "cut").count >= 10);
});
