// Real processes and a real browser, for the tests and the benchmark. $FOOTFALL is the binary, and
// $CHROMIUM the browser.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";

import puppeteer from "puppeteer-core";

/** Milliseconds after which a wait fails. It is not a measure of speed. */
const TIMEOUT = 120_000;

const running = new Set();
process.on("exit", () => running.forEach((child) => child.kill()));
process.on("SIGTERM", () => process.exit(1));

/** Starts footfall, and waits until it has printed something that matches `ready`. */
export async function footfall(args, ready, env = {}) {
  const child = spawn(process.env.FOOTFALL, args, {
    env: { ...process.env, ...env },
    cwd: tmpdir(),
  });
  running.add(child);
  const ended = once(child, "exit");
  let printed = "";
  const match = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        printed += chunk;
        if (ready.test(printed)) resolve(ready.exec(printed));
      });
    }
    ended.then(() => reject(new Error(`footfall ended:\n${printed}`)), reject);
  });
  /** Gives its exit status. */
  const stop = async () => {
    child.kill();
    return (await ended)[0];
  };
  return { ...match.groups, stop, signal: (name) => child.kill(name) };
}

/** `serve`, with `grpc` and `http` as its addresses. Captures go to `captures`, or nowhere. */
export function serve({ http = "127.0.0.1:0", captures = "", env = {} } = {}) {
  const flags = ["serve", "--listen", "127.0.0.1:0", "--http", http];
  const ready = /grpc=(?<grpc>\S+).* http=(?<http>\S+)\s/;
  return footfall(flags, ready, { FOOTFALL_CAPTURE__DIR: captures, ...env });
}

/** `load`, with all its movers in one town of the default world. */
export function startLoad(server, movers, hz) {
  const where = ["--server", server.grpc, "--world", "default", "--scenario", "town"];
  const size = ["--movers", `${movers}`, "--crowding", "100", "--hz", `${hz}`];
  return footfall(["load", ...where, ...size, "--seconds", "300", "--timeout", "120"], /./);
}

export function launch() {
  return puppeteer.launch({
    executablePath: process.env.CHROMIUM,
    // Chromium's sandbox does not start as root, or in most containers.
    args: ["--no-sandbox"],
    defaultViewport: { width: 1280, height: 760 },
    timeout: TIMEOUT,
  });
}

/** A new page, with `errors` and `requests` lists that fill as it runs. */
export async function newPage(browser) {
  const page = Object.assign(await browser.newPage(), { errors: [], requests: [] });
  page.setDefaultTimeout(TIMEOUT);
  page.on("pageerror", (error) => page.errors.push(error.message));
  page.on("request", (request) => page.requests.push(request.url()));
  return page;
}

/** Waits until a visible element's text matches, and gives that text. */
export async function waitForText(page, selector, pattern) {
  const matches = (selector, source) => {
    const element = document.querySelector(selector);
    return (
      element?.checkVisibility() &&
      new RegExp(source).test(element.textContent) &&
      element.textContent
    );
  };
  try {
    return await (
      await page.waitForFunction(matches, { polling: 100 }, selector, pattern.source)
    ).jsonValue();
  } catch (cause) {
    const shown = await page.evaluate(() => document.body.innerText);
    throw new Error(`${selector} never matched ${pattern}; the page shows:\n${shown}`, { cause });
  }
}

export async function search(page, text) {
  await page.$eval("#query", (input, text) => (input.value = text), text);
  await page.click("#search button");
}

/** How many pixels of a canvas have this colour, and a sum that changes when any of them moves. */
export function pixelsOf(page, canvas, [red, green, blue]) {
  return page.$eval(
    canvas,
    (canvas, ...colour) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const found = { pixels: 0, sum: 0 };
      for (let at = 0; at < data.length; at += 4) {
        if (
          data[at + 3] > 0 &&
          colour.every((part, index) => Math.abs(data[at + index] - part) < 4)
        ) {
          found.pixels++;
          found.sum += at;
        }
      }
      return found;
    },
    red,
    green,
    blue,
  );
}

/** Waits until `check` gives something true, and gives that. */
export async function eventually(what, check) {
  for (const began = Date.now(); Date.now() - began < TIMEOUT;) {
    const found = await check();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
  throw new Error(`it never happened that ${what}`);
}
