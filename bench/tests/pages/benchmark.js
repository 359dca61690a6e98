// Usage: node benchmark.js PAGE
// Times the opening of large_game.sh's profile, and each kind of click and key, until the page has
// been painted. Prints a markdown table, and fails if a median misses its target.
const {writeFileSync} = require('node:fs');
const {Browser} = require('./browser.js');

const ROUNDS = 5, OPEN_TARGET_MS = 3000, ANSWER_TARGET_MS = 200;
const browser = new Browser();
const samples = new Map();

async function measure(name, action) {
  const start = performance.now();
  await action();
  await browser.painted();
  samples.set(name, [...samples.get(name) ?? [], performance.now() - start]);
}

async function click(name, selector, text) {
  const point = await browser.locate(selector, text);
  await measure(name, () => browser.clickAt(point));
}

async function press(name, selector, key) {
  await browser.focus(selector);
  await browser.painted();
  await measure(name, () => browser.press(key));
}

async function playRound(page) {
  await browser.open('blank.html');
  await measure('Open the page', () => browser.open(page));
  await click('Click a frame', '#timeline');
  await press('Step to the next frame', '#timeline', 'ArrowRight');
  await press('Step to the next hitch', '#timeline', 'PageDown');
  await click("Follow a frame's site to the flame graph", '#frame-panel a');
  await measure('Reset the zoom', () => browser.press('Escape'));
  await browser.type('#flame-find', 'storag');
  await press('Type a letter into Find', '#flame-find', 'e');
  await press('Move in the flame graph', '#flame [tabindex="0"]', 'ArrowUp');
  await click('Zoom the flame graph', '#flame button', 'main');
  await click('Sort the sites by a figure', '#sites th button', 'bytes');
  await click('Sort the sites by name', '#sites th button', 'site');
  await press('Type a letter into the filter', '#sites input', '7');
  await click('Open a site', '#sites tbody a');
}

async function main(page) {
  writeFileSync('blank.html', '');
  await browser.start();
  try {
    for (let round = 0; round < ROUNDS; round++) await playRound(page);
  } finally {
    await browser.stop();
  }
  if (browser.errors.length > 0) throw new Error(browser.errors.join('\n'));
  console.log(`| Action | Median of ${ROUNDS}, ms | Slowest, ms | Target, ms |\n| --- | ---: | ---: | ---: |`);
  for (const [name, times] of samples) {
    const target = name === 'Open the page' ? OPEN_TARGET_MS : ANSWER_TARGET_MS;
    const median = times.sort((a, b) => a - b)[ROUNDS >> 1];
    console.log(`| ${name} | ${median.toFixed(0)} | ${times.at(-1).toFixed(0)} | ${target} |`);
    if (median > target) process.exitCode = 1;
  }
}

main(process.argv[2]);
