// Times the preview with 5,000 pods, from the result of a run to the first paint, and then a scrub and a scroll.
// The built webview runs in Chromium and asks the server's own code for each window, by message, as in the editor.
// usage: npm run build && node --max-semi-space-size=64 scripts/bench/preview.mjs     (as the server's worker has it)
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { temporaryFolder } from '../../test/editor/harness/editor.mjs';
import { importSource, ROOT } from './measure.mjs';

const FRAMES = 240;
const MANY = { name: '1,000 Deployments of 5 pods, installed', apps: 1000, replicas: 5, next: '' };
const ONE = {
  name: '1 Deployment of 2,500 pods, restarted',
  apps: 1,
  replicas: 2500,
  next: 'kubectl rollout restart deployment/app-0',
};
const FIRST_DRAWN = { cluster: '.picture .card', timeline: '.lane .bar', changes: '.change' };
const CASES = [MANY, ONE].flatMap((run) => Object.keys(FIRST_DRAWN).map((view) => ({ ...run, view })));

const application = (name, replicas) => `apiVersion: apps/v1
kind: Deployment
metadata: { name: ${name} }
spec:
  replicas: ${replicas}
  selector: { matchLabels: { app: ${name} } }
  template:
    metadata: { labels: { app: ${name} } }
    spec: { containers: [{ name: main, image: 'app:1' }] }
---
apiVersion: v1
kind: Service
metadata: { name: ${name} }
spec: { selector: { app: ${name} }, ports: [{ port: 80 }] }
`;

function loadServer() {
  const lines = ['server/preview', 'server/worker/convert', 'workspace'].map(
    (path) => `export * from './src/${path}';`,
  );
  return importSource(lines.join('\n'), temporaryFolder());
}

async function openPage(browser, main, ask) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 850 } });
  // As in the editor, one answer is on its way before the server starts on the next question.
  let turn = Promise.resolve();
  await page.exposeFunction('askServer', (question) => {
    const answer = turn.then(() => ask(question));
    turn = answer.then(() => setTimeout(1));
    return answer;
  });
  await page.evaluate((main) => {
    const postMessage = async ({ type, id, question }) => {
      if (type === 'ask')
        window.postMessage({ type: 'answer', id, answer: JSON.parse(await window.askServer(question)) }, '*');
    };
    window.acquireVsCodeApi = () => ({ postMessage, getState: () => ({ view: { main } }), setState() {} });
    document.body.className = 'standalone vscode-dark';
  }, main);
  await page.addStyleTag({ path: join(ROOT, 'dist/webview.css') });
  await page.addScriptTag({ path: join(ROOT, 'dist/webview.js') });
  return page;
}

/** Runs in the page, and returns its clock: this process may by then be busy with the panes' questions. */
async function paint({ update, drawn }) {
  window.postMessage(JSON.parse(update), '*');
  const frame = () => new Promise(requestAnimationFrame);
  while (!document.querySelector(drawn)) await frame();
  await frame();
  return Date.now();
}

/** Runs in the page. Moves a little on each frame, and returns the times between frames. */
async function sweep({ what, frames }) {
  const [ruler, lanes] = ['.ruler', '.lanes'].map((selector) => document.querySelector(selector));
  const { left, width } = ruler.getBoundingClientRect();
  const pointer = (type, share) => new PointerEvent(type, { bubbles: true, buttons: 1, clientX: left + share * width });
  if (what === 'scrub') ruler.dispatchEvent(pointer('pointerdown', 0));
  const times = [];
  for (let i = 0; i <= frames; i++) {
    if (what === 'scrub') ruler.dispatchEvent(pointer(i < frames ? 'pointermove' : 'pointerup', i / frames));
    else lanes.scrollTop += 44;
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, i) => time - times[i]);
}

const { Previews, Converter, Workspace, nodeHost } = await loadServer();
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium',
  args: ['--disable-gpu'],
});
for (const { name, apps, replicas, next, view } of CASES) {
  const folder = temporaryFolder();
  const file = join(folder, 'run.drydock');
  const manifests = Array.from({ length: apps }, (_, i) => application(`app-${i}`, replicas));
  writeFileSync(join(folder, 'apps.yaml'), manifests.join('---\n'));
  writeFileSync(file, `kubectl apply -f apps.yaml\n${next}\n`);
  const workspace = new Workspace({ host: nodeHost, roots: [folder], trusted: false });
  const previews = new Previews({ workspace, convert: new Converter([]) });
  const target = { uri: pathToFileURL(file).href, whatIf: { images: [], moves: [] } };
  let largest = 0;
  const page = await openPage(browser, view, (question) => {
    const json = JSON.stringify(previews.handle({ ...target, type: 'ask', question }).answer);
    largest = Math.max(largest, json.length);
    return json;
  });
  workspace.playScenario(file);

  const [start, cpu] = [Date.now(), process.cpuUsage()];
  const { result } = previews.handle({ ...target, type: 'open' });
  const [built, { user, system }] = [Date.now(), process.cpuUsage(cpu)];
  const painted = await page.evaluate(paint, {
    update: JSON.stringify({ type: 'show', target, result, freshness: 'current' }),
    drawn: FIRST_DRAWN[view],
  });
  const [paintMs, buildMs] = [painted - start, built - start];
  console.log(
    `${name}: ${view}\n  result to paint: ${paintMs} ms, of which the timeline ${buildMs} ms (${Math.round((user + system) / 1000)} ms of CPU)`,
  );
  for (const what of { cluster: ['scrub'], timeline: ['scrub', 'scroll'], changes: [] }[view]) {
    const gaps = (await page.evaluate(sweep, { what, frames: FRAMES })).sort((a, b) => a - b);
    const at = (share) => gaps[Math.floor((gaps.length - 1) * share)].toFixed(1);
    console.log(`  ${what}: ${at(0.5)} ms a frame, ${at(0.95)} ms at the 95th percentile, ${at(1)} ms at worst`);
  }
  console.log(
    `  drawn: ${await page.locator('.lane, .card, .change').count()}; largest answer: ${Math.round(largest / 1000)} kB`,
  );
  await page.close();
}
await browser.close();
