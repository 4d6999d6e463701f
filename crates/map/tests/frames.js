// How smooth the page is with a crowd in view: `node tests/frames.js [MOVERS]`.

import { startLoad, launch, newPage, waitForText, serve } from "./harness.js";

const SECONDS = 10;
const movers = Number(process.argv[2] ?? 2000);

const [browser, server] = await Promise.all([launch(), serve()]);
const load = await startLoad(server, movers, 5);
const page = await newPage(browser);
await page.goto(`http://${server.http}/map/`);
await waitForText(page, "#census", /[1-9][\d,]* movers/);
for (let clicks = 0; clicks < 2; clicks++) await page.click("#zoom-out");
await new Promise((resolve) => setTimeout(resolve, 5000));

// Processor time, unlike the frame rate, means something on a busy machine too.
const threadTime = async () => {
  const { metrics } = await session.send("Performance.getMetrics");
  return metrics.find((metric) => metric.name === "ThreadTime").value;
};
const session = await page.createCDPSession();
await session.send("Performance.enable");
const before = await threadTime();
const gaps = await page.evaluate(async (seconds) => {
  const times = [await new Promise(requestAnimationFrame)];
  while (times.at(-1) - times[0] < seconds * 1000)
    times.push(await new Promise(requestAnimationFrame));
  return times.slice(1).map((time, index) => time - times[index]);
}, SECONDS);
const busy = (await threadTime()) - before;
const p95 = gaps.sort((a, b) => a - b)[Math.floor(gaps.length * 0.95)];

console.log(await waitForText(page, "#census", /movers/));
console.log(
  `${(gaps.length / SECONDS).toFixed(0)} frames a second, 95% within ${p95.toFixed(0)} ms`,
);
console.log(`${((busy * 1000) / gaps.length).toFixed(1)} ms of the page's thread for each frame`);
await browser.close();
await load.stop();
await server.stop();
