// The figures of docs/playground.md, by the page's own clock: npx tsx tests/browser/timing.js
import { loadavg } from 'node:os';
import { servePlayground } from '../support/playground.js';
import { launchChromium } from './session.js';

const [VISITS, EDITS] = [7, 3];
const SETTLE_MS = 2000;
const [browser, server] = await Promise.all([launchChromium(), servePlayground()]);

/** Runs in the page. Each run is timed from the edit before it, or from the start of navigation. */
function timeRuns() {
  let [since, wasBusy] = [0, false];
  window.times = [];
  addEventListener('input', () => (since = performance.now()), true);
  new MutationObserver(() => {
    const isBusy = document.querySelector('#verdict.busy') !== null;
    if (wasBusy && !isBusy) window.times.push(performance.now() - since);
    wasBusy = isBusy;
  }).observe(document, { subtree: true, attributeFilter: ['class'] });
}

const visits = [];
while (visits.length < VISITS) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  const ended = (runs) =>
    page.waitForFunction((count) => window.times.length === count, runs, { polling: 200 });
  await page.addInitScript(timeRuns);
  // A fresh profile keeps the browser busy for a while, which a user's open browser is not.
  await page.waitForTimeout(SETTLE_MS);
  await page.goto(server.url.href);
  await ended(1);
  await page.press('.cm-content', 'Control+End');
  for (let edit = 1; edit <= EDITS; edit++) {
    await page.keyboard.insertText(' ');
    await page.keyboard.press('Control+Enter');
    await ended(edit + 1);
  }
  visits.push(await page.evaluate(() => window.times));
  await page.close();
}
server.stop();
await browser.close();

for (const [name, run] of Object.entries({ opening: 0, 'first edit': 1, 'later edit': EDITS })) {
  const times = visits.map((each) => Math.round(each[run])).sort((a, b) => a - b);
  console.log(`${name}: fastest ${times[0]} ms, median ${times[VISITS >> 1]} ms`);
}
console.log(`load average: ${loadavg()[0]}`);
