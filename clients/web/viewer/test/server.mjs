// An admin beside the browser, who asks the server itself; and a network that can be cut.
import { connect } from "node:net";
import { enter, listen } from "../../test/support.mjs";

export async function joinAsAdmin(t, { address }, token) {
    const client = await enter(t, address, { token, subscribe: { rate: 0.1 } });
    const events = [];
    client.on("event", (event) => events.push(event));
    const ask = (request) => client.request(request);
    const bodies = async () => (await ask({ type: "get_state" })).bodies;
    return {
        ask,
        bodies,
        heard: (kind) => events.find(({ event }) => event === kind),
        body: async (name) => (await bodies()).find((body) => body.name?.startsWith(name)),
    };
}

/** While it is cut, it holds new connections, as a dead network does. */
export async function relay(t, { link }) {
    const { hostname, port } = new URL(link);
    const sockets = [];
    let held;
    const pass = (near) => {
        const far = connect(port, hostname).on("error", () => near.destroy());
        sockets.push(near, far);
        near.pipe(far).pipe(near);
    };
    const address = await listen(t, (near) => (held ? held.push(near) : pass(near)));
    const cut = () => {
        held = [];
        for (const socket of sockets) socket.destroy();
    };
    const mend = () => {
        held.forEach(pass);
        held = undefined;
    };
    t.after(cut);
    return { link: `http://${address}/`, cut, mend };
}
