import { existsSync, statSync } from "node:fs";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { desk } from "./fixtures.ts";

/** Unlike fetch, this lets a test choose the Host header. */
function call(url, { body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    request(
      url,
      { method: body === undefined ? "GET" : "POST", agent: false, ...options },
      async (response) =>
        resolve({ status: response.statusCode, headers: response.headers, body: await text(response) }),
    )
      .on("error", reject)
      .end(body);
  });
}

async function serve(box, ...args) {
  const server = box.start("prepare-sitting", ["docket", "--json", ...args]);
  const { url, local_url: local } = JSON.parse((await server.printed(/^\{.*\n/))[0]);
  const { origin, port } = new URL(local);
  const look = async (after = "") => JSON.parse((await call(`${local}sitting?after=${after}`)).body);
  const post = (reply, headers = { origin }) =>
    call(`${local}answer`, { headers, body: JSON.stringify(reply) });
  return { server, url, local, origin, port, look, post };
}

const optionA = ({ number, shown }) => ({ number, shown, choice: { kind: "option", label: "A" }, text: "" });

test("only the page itself, with its token, is served", async () => {
  const { box, file, record, cli } = desk();
  file("esc-1-1");
  const { local, origin, port, look, post } = await serve(box);
  expect(local).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  const reply = optionA((await look()).sitting.questions[0]);

  const page = await call(local);
  expect(page.headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(page.body).not.toMatch(/https?:/);
  const statuses = {
    localhost: await call(local, { headers: { host: `localhost:${port}` } }),
    noSlash: await call(local.slice(0, -1)),
    noToken: await call(`${origin}/sitting`),
    wrongToken: await call(`${origin}/${"0".repeat(32)}/sitting`),
    outsideThePage: await call(`${local}..%2fmain.cjs`),
    foreignHost: await call(local, { headers: { host: `other.example:${port}` } }),
    foreignOrigin: await post(reply, { origin: "https://other.example" }),
    noOrigin: await post(reply, {}),
    answerByGet: await call(`${local}answer`),
    malformed: await post({ ...reply, number: "1" }),
    huge: await post({ ...reply, text: "x".repeat(300_000) }),
  };
  expect(Object.values(statuses).map(({ status }) => status)).toEqual([
    200, 308, 404, 404, 404, 403, 403, 403, 405, 400, 413,
  ]);
  expect(record("esc-1-1").status).toBe("pending");
  expect(await cli(["docket", "--port", port])).toMatchObject({ exitCode: 1, stdout: "" });
});

test("an answer counts only for the options that the page showed, and only once", async () => {
  const { box, file, record, present, answer } = desk();
  file("esc-1-1");
  await present();
  const { server, look, post } = await serve(box);
  const before = await look();
  const changed = look(before.revision);
  file("esc-1-1", { options: ["Drop it", "Keep it"] });
  let after = await changed;
  while (after.sitting.questions.length === 0) after = await look(after.revision);

  const send = async (reply) => JSON.parse((await post(reply)).body);
  expect(await send(optionA(before.sitting.questions[0]))).toMatchObject({ applied: false });
  // The page's own look has not replaced what the brief showed.
  expect(await answer("1=A")).toMatchObject([{ status: "ask_back", code: "changed" }]);
  const reply = optionA(after.sitting.questions[0]);
  expect(await send(reply)).toMatchObject({ applied: true, message: "A: Drop it" });
  expect(await send({ ...reply, choice: { kind: "dismiss" } })).toMatchObject({ applied: false });
  expect(record("esc-1-1")).toMatchObject({ status: "resolved", resolution: "A: Drop it" });

  server.kill();
  expect((await server.finished).exitCode).toBe(0);
});

test("behind a tunnel the token is stable and private, and the tunnel's name is accepted", async () => {
  const { box, file, cli } = desk();
  file("esc-1-1");
  const tunnel = ["--public-url", "https://desk.example/docket"];
  const [first, second, plain] = await Promise.all([
    serve(box, ...tunnel),
    serve(box, ...tunnel),
    serve(box),
  ]);
  const { pathname } = new URL(first.local);
  expect([first.url, second.url]).toEqual(Array(2).fill(`https://desk.example/docket${pathname}`));
  expect(plain.url).not.toContain(pathname);
  expect(statSync(box.path(box.fleet, "sitting/docket-token")).mode & 0o077).toBe(0);

  const headers = { host: "desk.example", origin: "https://desk.example" };
  expect((await call(`${first.origin}/docket${pathname}`, { headers })).status).toBe(200);
  expect((await call(plain.local, { headers })).status).toBe(403);
  const { body } = await first.post(optionA((await first.look()).sitting.questions[0]), headers);
  expect(JSON.parse(body).applied).toBe(true);
  expect((await cli(["docket", "--public-url", "desk.example"])).exitCode).toBe(2);
});

test("the link for a push holds no token, and leads in only a browser that has had it", async () => {
  const { box } = desk();
  const { server, local, origin } = await serve(box, "--public-url", "https://desk.example/docket");
  const linkFile = box.path(box.fleet, "sitting/docket-link");
  expect(box.read(linkFile)).toBe("https://desk.example/docket/open\n");

  const { headers } = await call(local);
  expect(headers).toMatchObject({ "cache-control": "no-store", "referrer-policy": "no-referrer" });
  const [cookie, ...attributes] = headers["set-cookie"][0].split("; ");
  expect(attributes).toEqual(expect.arrayContaining(["Path=/docket/open", "HttpOnly", "Secure"]));
  const follow = (cookie) => call(`${origin}/docket/open`, { headers: { cookie } });
  expect(`${origin}/${(await follow(cookie)).headers.location}`).toBe(local);
  expect((await follow("docket=guess")).status).toBe(403);
  expect((await call(`${origin}/page/sitting`, { headers: { cookie } })).status).toBe(404);

  server.kill();
  await server.finished;
  expect(existsSync(linkFile)).toBe(false);
});

test("a record with no time stays the same question from one read to the next", async () => {
  const { box, file } = desk();
  file("esc-1-1", { timestamp: undefined });
  const { look } = await serve(box);
  const first = await look();
  expect(first.sitting.questions).toHaveLength(1);
  expect(await look()).toEqual(first);
});
