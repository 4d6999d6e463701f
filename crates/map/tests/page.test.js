// The page in Chromium, against the real binary.

import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";

import {
  startLoad,
  eventually,
  footfall,
  launch,
  newPage,
  pixelsOf,
  search,
  waitForText,
  serve,
} from "./harness.js";

const PLAYER_BLUE = [0x2f, 0x7d, 0xf6];
const DOOR_RED = [0xb3, 0x26, 0x1e];
const GRASS = [185, 207, 160];
const MARKUP = `<img src=x onerror="document.title='run'"><b>bold</b>`;

let browser, demo, page;

before(async () => {
  [browser, demo] = await Promise.all([
    launch(),
    footfall(["demo", "--watch"], /(?<url>http:\S+\/map\/)/),
  ]);
});
after(async () => {
  await browser.close();
  assert.equal(await demo.stop(), 0);
});
beforeEach(async () => (page = await newPage(browser)));
afterEach(async () => {
  await page.close();
  assert.deepEqual(page.errors, []);
});

test("movers appear on the village, and move, leaving trails", async () => {
  await page.goto(demo.url);
  // The view opens on wherever the movers are by now.
  await waitForText(page, "#census", /Around 0x8080 \(\d\.\dN, \d\.\dE\): \d\d movers, \d doors/);
  await eventually(
    "terrain is drawn",
    async () => (await pixelsOf(page, "#ground", GRASS)).pixels > 100_000,
  );
  await eventually(
    "a closed door is drawn",
    async () => (await pixelsOf(page, "#live", DOOR_RED)).pixels > 10,
  );
  const first = await pixelsOf(page, "#live", PLAYER_BLUE);
  assert.ok(first.pixels > 50);
  await eventually(
    "players move",
    async () => (await pixelsOf(page, "#live", PLAYER_BLUE)).sum !== first.sum,
  );
  await eventually(
    "trails are drawn",
    async () => (await pixelsOf(page, "#trails", PLAYER_BLUE)).pixels > 100,
  );
  const elsewhere = page.requests.filter((url) => new URL(url).origin !== new URL(demo.url).origin);
  assert.deepEqual(elsewhere, []);
});

test("a mover is found by its id, and its position changes", async () => {
  await page.goto(`${demo.url}#find=50000100`);
  await waitForText(page, "#details-title", /player 0x50000100/);
  const position = () => waitForText(page, "#facts dd", /^0x\w{8} \[/);
  const first = await position();
  await eventually("it moves", async () => (await position()) !== first);
});

test("a pasted @loc leads to the dungeon's lower floor, where a click shows a door's shadow cells", async () => {
  await page.goto(demo.url);
  await waitForText(page, "#census", /Around 0x8080 .*: \d\d movers/);
  await search(page, "Your location is: 0x01800100 [60.000000 110.300003 -6.000000] 1 0 0 0");
  await waitForText(page, "#census", /Dungeon 0x0180: .* 1 door/);
  await waitForText(page, "#floors [aria-pressed=true]", /^-6 m$/);
  // A walker may be in the doorway.
  await eventually("the door is picked", async () => {
    await page.click("#live");
    return (await page.$eval("#details-title", (title) => title.textContent)).includes(
      "0x7000000A",
    );
  });
  await waitForText(page, "#facts", /has_physics_bsp.*Shadow cells.*0x01800100/);
});

test("dragging pans, the wheel zooms, and a floor can be chosen", async () => {
  await page.goto(`${demo.url}#find=0x80800025 100 100 20`);
  await waitForText(page, "#scale", /^5 m$/);
  await page.mouse.move(808, 380);
  await waitForText(page, "#pointer", /0x8080 \[100\.0 100\.0\]/);
  await page.mouse.down();
  await page.mouse.move(988, 380);
  await page.mouse.up();
  await page.mouse.move(808, 380);
  await waitForText(page, "#pointer", /0x8080 \[90\.0 100\.0\]/);
  await page.mouse.wheel({ deltaY: 800 });
  await waitForText(page, "#scale", /^20 m$/);
  await page.click("#floors button:last-child");
  await waitForText(page, "#floors [aria-pressed=true]", /Down 1/);
});

test("a copied address opens the same view, also in a tab that is open", async (t) => {
  await page.goto(`${demo.url}#find=0x7000000A`);
  await waitForText(page, "#floors [aria-pressed=true]", /^-6 m$/);
  await page.waitForFunction(() => /dungeon=.*id=0x7000000A/.test(location.hash));
  const [copied, other] = [page.url(), await newPage(browser)];
  t.after(() => other.close());
  await other.goto(`${demo.url}#find=0.9N, 1.0E`);
  await waitForText(other, "#census", /Around 0x8080 \(0.9N, 1.0E\)/);

  await other.goto(copied);
  await waitForText(other, "#census", /Dungeon 0x0180/);
  await waitForText(other, "#floors [aria-pressed=true]", /^-6 m$/);
  await waitForText(other, "#details-title", /door 0x7000000A/);
  await waitForText(other, "#place", /0x0180, dungeon/);
  await search(other, "42.1N, 33.6E");
  await waitForText(other, "#search-error", /outside the data/);
});

async function openViolation() {
  await waitForText(page, "#violations", /doorSly Blinker/);
  const button = await page.evaluateHandle(() =>
    [...document.querySelectorAll("#violations button")].findLast((it) =>
      it.textContent.includes("Sly Blinker"),
    ),
  );
  await button.evaluate((it) => it.click());
  await waitForText(page, "#account", /rejected by the door check/);
}

test("a violation opens its explanation, with its picture", async () => {
  await page.goto(demo.url);
  await openViolation();
  const account = await waitForText(page, "#account", /the slab of closed door 0x70000002/);
  assert.doesNotMatch(account, /Warning/);
  await page.waitForFunction(() => document.querySelector("#picture").naturalWidth > 1000);
});

test("names made of markup show as text", async (t) => {
  await page.goto(demo.url);
  await openViolation();
  const id = await page.$eval("#explanation", (dialog) => dialog.dataset.violation);
  const { capture } = await (await fetch(`${demo.url}api/violation?world=default&id=${id}`)).json();
  const captures = await mkdtemp(join(tmpdir(), "footfall-"));
  const named = JSON.stringify(MARKUP);
  await writeFile(
    join(captures, `${id}.0001.jsonl`),
    capture.replace(/"check":"door","reason":"[^"]*"/, `"check":${named},"reason":${named}`),
  );
  const server = await serve({ captures });
  t.after(() => server.stop().then(() => rm(captures, { recursive: true })));

  await page.goto(`http://${server.http}/map/`);
  assert.equal(await waitForText(page, "#violations span", /bold/), MARKUP);
  await page.click("#violations button");
  assert.ok((await waitForText(page, "#explanation-title", /bold/)).includes(MARKUP));
  assert.equal(await page.$("b b, img[src=x]"), null);

  await page.goto(
    `http://${server.http}/map/?again#${new URLSearchParams({ world: MARKUP, find: MARKUP })}`,
  );
  assert.ok((await waitForText(page, "#search-error", /bold/)).includes(MARKUP));
  assert.ok((await waitForText(page, "#world", /bold/)).includes(MARKUP));
  assert.equal(await page.$("b, img[src=x]"), null);
  assert.equal(await page.title(), "footfall map");
});

test("an empty server, a lost one and one that is back each say so", async (t) => {
  let server = await serve();
  t.after(() => server.stop());
  await page.goto(`http://${server.http}/map`);
  await waitForText(page, "#notice", /Nothing is registered/);
  await waitForText(page, "#no-violations", /No capture of a rejected report/);
  await waitForText(page, "#health", /Nothing is being judged: no game server is connected/);

  await server.stop();
  await waitForText(page, "#link", /disconnected/);
  await waitForText(page, "#notice", /cannot be reached/);

  server = await serve({ http: server.http });
  await waitForText(page, "#link", /not judging/);
  await waitForText(page, "#notice", /Nothing is registered/);
});

test("2,000 movers that arrive later are all shown", async (t) => {
  const server = await serve();
  await page.goto(`http://${server.http}/map/`);
  await waitForText(page, "#notice", /Nothing is registered/);
  const load = await startLoad(server, 2000, 1);
  t.after(() => load.stop().then(server.stop));
  await waitForText(page, "#census", /[1-9][\d,]* movers/);
  for (let clicks = 0; clicks < 4; clicks++) await page.click("#zoom-out");
  await waitForText(page, "#census", /2,000 movers/);
});

test("a server with tokens makes the page ask for one", async (t) => {
  const secret = "a-secret-for-the-map";
  const token = "FOOTFALL_ACCESS__TOKENS__WATCHER__";
  const server = await serve({
    env: { [`${token}SECRET`]: secret, [`${token}ROLE`]: "viewer", [`${token}WORLDS`]: "*" },
  });
  t.after(server.stop);
  await page.goto(`http://${server.http}/map/`);
  await waitForText(page, "#token-prompt", /needs a token/);
  await page.type("#token", "wrong\n");
  await waitForText(page, "#token-prompt", /was refused/);
  await page.type("#token", `${secret}\n`);
  await waitForText(page, "#notice", /Nothing is registered/);
});
