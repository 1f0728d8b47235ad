// How the viewer's files are served.
import assert from "node:assert/strict";
import { get } from "node:http";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { serve } from "../../test/support.mjs";

async function load(url, encodings = "identity") {
    const response = await new Promise((resolve, reject) =>
        get(url, { headers: { "Accept-Encoding": encodings } }, resolve).on("error", reject),
    );
    assert.equal(response.statusCode, 200);
    return { headers: response.headers, body: await buffer(response) };
}

test("the page is always checked, and what it names is kept for ever and compressed on request", async (t) => {
    const { link } = await serve(t, "demo", ["--paused"]);
    const page = await load(link);
    assert.equal(page.headers["cache-control"], "no-cache");
    assert.doesNotMatch(page.headers["content-security-policy"], /'unsafe|\*|https?:/);

    const url = link + String(page.body).match(/viewer-\w+\.js/)[0];
    const [plain, packed, refused] = await Promise.all([
        load(url),
        load(url, "br, GZip;q=0.5"),
        load(url, "gzip;q=0, br"),
    ]);
    assert.match(plain.headers["cache-control"], /immutable/);
    assert.equal(packed.headers["content-encoding"], "gzip");
    assert.ok(gunzipSync(packed.body).equals(plain.body));
    assert.ok(packed.body.length < plain.body.length / 2);
    assert.ok(refused.body.equals(plain.body));
    assert.match(String((await load(`${link}licenses.txt`)).body), /three\.js authors[^]*Permission is hereby granted/);
});
