// The console in Chromium, against the real binary.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";

import { eventually, footfall, launch, newPage, search, serve, waitForText } from "./harness.js";

const MARKUP = `<img src=x onerror="document.title='run'"><b>bold</b>`;

let browser, page, folder;

before(async () => {
  folder = await mkdtemp(join(tmpdir(), "footfall-"));
  browser = await launch();
  await browser
    .defaultBrowserContext()
    .setDownloadBehavior({ policy: "allow", downloadPath: folder });
});
after(() => browser.close().then(() => rm(folder, { recursive: true })));
beforeEach(async () => (page = await newPage(browser)));
afterEach(async () => {
  await page.close();
  assert.deepEqual(page.errors, []);
});

/** Has each of these players cover 60 m in a second, once for each of its minutes, in the world "live". */
function play(server, players, ...flags) {
  const spot = (cell, x) => ({ cell, origin: [x, 96, 20.005] });
  const [west, east] = [spot("0x8080000D", 40), spot("0x80800025", 100)];
  const lines = players.flatMap(([player_name, minutes], index) => {
    const id = `0x5000000${index + 1}`;
    return Array.from({ length: minutes }, (_, minute) => 60 * minute).flatMap((t) => [
      {
        op: "teleport",
        t,
        id,
        to: west,
        teleport_stamp: 0,
        player_name,
        account: "hidden-account",
      },
      { op: "limits", t, id, run_speed: 4, jump_height: 1 },
      ...[west, east].map((at, step) => ({
        op: "report",
        t: t + step + 1,
        id,
        kind: "position",
        at,
        contact: true,
      })),
    ]);
  });
  const input = lines
    .toSorted((a, b) => a.t - b.t)
    .map((line) => `${JSON.stringify(line)}\n`)
    .join("");
  execFileSync(
    process.env.FOOTFALL,
    ["replay", "-", "--server", server.grpc, "--world", "live", ...flags],
    { input },
  );
}

async function follow(selector, heading) {
  await page.locator(selector).click();
  await waitForText(page, "main h2", heading);
}

const column = (heading) =>
  page.$$eval(`td[data-heading="${heading}"]`, (cells) => cells.map((cell) => cell.textContent));

test("from the overview to the worst player, an incident, its file, and a dismissal", async (t) => {
  const server = await serve();
  t.after(server.stop);
  play(server, [
    ["Bob", 1],
    [MARKUP, 2],
  ]);
  await page.goto(`http://${server.http}/`);
  await waitForText(page, ".advice", /Review 3 open incidents/);
  await waitForText(page, "#health", /Nothing is being judged: the world does not exist now/);
  assert.deepEqual(await column("Score"), ["20.0", "10.0"]);

  await follow('td[data-heading="Player"] a', /bold/);
  await waitForText(page, "main dl", /Not online/);
  const incidents = await page.$$eval('td[data-heading="Incident"] a', (all) =>
    all.map((it) => it.href),
  );
  await follow('td[data-heading="Incident"] a', /Incident 3/);
  await page.waitForFunction(() => document.querySelector("main img")?.naturalWidth > 1000);
  await page.type("#note", `private ${MARKUP}`);
  await page.click("button[value=dismissed]");
  await waitForText(page, "#review-state", /dismissed.*Saved/);
  await page.reload();
  await waitForText(page, "#note", /private <img/);
  assert.equal(await page.$("b b, img[src=x]"), null);

  await page.click("a[download$=html]");
  const file = join(folder, "incident-3.html");
  const saved = await eventually("it is saved", () => readFile(file, "utf8").catch(() => null));
  assert.doesNotMatch(saved, /private|hidden-account/);
  const appeal = await newPage(browser);
  await appeal.goto(`file://${file}`);
  assert.equal(await appeal.title(), `Incident 3: ${MARKUP}`);
  assert.deepEqual(await appeal.$$eval("img", (all) => all.map((it) => it.naturalWidth > 1000)), [
    true,
  ]);
  assert.deepEqual(
    appeal.requests.filter((url) => !/^(file|data):/.test(url)),
    [],
  );
  await appeal.close();

  await page.goto(incidents[1]);
  await waitForText(page, "main h2", /Incident 2/);
  await page.focus("button[value=dismissed]");
  await page.keyboard.press("Enter");
  await waitForText(page, "#review-state", /Saved/);
  await follow("#tabs a::-p-text(Players)", /^Players$/);
  assert.deepEqual(
    [await column("Player"), await column("Score")],
    [
      ["Bob", MARKUP],
      ["10.0", "0.0"],
    ],
  );
});

test("lists are paged and filtered, hold still, and fit a phone", async (t) => {
  const server = await serve();
  t.after(server.stop);
  play(server, [
    ["Bob", 52],
    ["Bobby", 1],
  ]);
  await page.setViewport({ width: 360, height: 700, isMobile: true, hasTouch: true });
  await page.goto(`http://${server.http}/console/#page=incidents`);
  await waitForText(page, ".pager", /Next page/);
  const rows = await column("Player");
  assert.equal(rows.length, 50);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

  play(server, [
    ["Bob", 0],
    ["Bobby", 0],
    ["Cid", 1],
  ]);
  await waitForText(page, "#refresh", /new incidents/);
  assert.deepEqual(await column("Player"), rows);
  await page.click(".pager a");
  await waitForText(page, ".pager", /^First page$/);
  assert.deepEqual(await column("Player"), ["Bob", "Bobby", "Bob"]);
  await page.select("#filter-review", "confirmed");
  await waitForText(page, "main", /No incident is listed/);

  for (const [text, heading] of [
    ["bobby", /^Bobby$/],
    ["Bob (0x50000001)", /^Bob$/],
    ["ob", /match “ob”/],
  ]) {
    await search(page, text);
    await waitForText(page, "main h2", heading);
  }
  await search(page, "nobody");
  await waitForText(page, "main", /“nobody” was not found/);
});

test("a server that hangs is noticed", async (t) => {
  const server = await serve();
  t.after(() => server.signal("SIGKILL"));
  await page.goto(`http://${server.http}/console/`);
  await waitForText(page, ".advice", /No report was judged/);
  server.signal("SIGSTOP");
  await waitForText(page, "#link", /not answering/);
  server.signal("SIGCONT");
  await waitForText(page, "#link", /not judging/);
});

test("a viewer cannot review until the token is changed", async (t) => {
  const env = {};
  for (const role of ["server", "viewer", "moderator"]) {
    const token = `FOOTFALL_ACCESS__TOKENS__${role.toUpperCase()}__`;
    Object.assign(env, {
      [`${token}SECRET`]: `the-secret-of-a-${role}`,
      [`${token}ROLE`]: role,
      [`${token}WORLDS`]: "*",
    });
  }
  const server = await serve({ env });
  t.after(server.stop);
  play(server, [["Bob", 1]], "--token", "the-secret-of-a-server");
  await page.goto(`http://${server.http}/console/#incident=1`);
  await page.locator("#token").fill("the-secret-of-a-viewer");
  await page.keyboard.press("Enter");
  await waitForText(page, "fieldset:disabled", /needs a token with the role moderator/);

  await Promise.all([page.waitForNavigation(), page.click("#change-token")]);
  await page.locator("#token").fill("the-secret-of-a-moderator");
  await page.keyboard.press("Enter");
  await page.locator("button[value=confirmed]").click();
  await waitForText(page, "#review-state", /confirmed.*20 points.*by moderator/);
});

test("the demo has a cheat at the head of the players, and a bad door at the head of the places", async (t) => {
  const demo = await footfall(["demo", "--watch"], /(?<url>http:\S+\/console\/)/);
  t.after(demo.stop);
  await page.goto(demo.url);
  await eventually("the door is marked", async () => {
    await page.click("#refresh");
    return (await column("Mark"))[0] === "likely fault";
  });
  assert.match((await column("Player"))[0], /Sly Blinker|Fleet Fennick/);
  await follow('td[data-heading="Place"] a', /door 0x70000003/);
  assert.deepEqual(await column("Review"), ["excused", "excused", "excused"]);
});
