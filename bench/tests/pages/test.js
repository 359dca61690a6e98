/* global data, places, FRAME, pixelOf, verticalScale, drawTimeline, view */
// Uses the pages that test_pages.sh has left in the current folder.
const assert = require('node:assert/strict');
const {readFileSync} = require('node:fs');
const {after, afterEach, before, describe, it} = require('node:test');
const {Browser} = require('./browser.js');

const LARGE = 'large/profile.html', SMALL = 'small/profile.html';
const PAGES = [LARGE, SMALL, 'threaded/profile.html', 'empty/profile.html', 'one_frame/profile.html',
               'frameless/profile.html', 'large/tuning.html', 'genres/tuning.html', 'winner/race.html',
               'no_winner/race.html', 'winner/diagnosis.html', 'run/report.html'];
const RARE = 'engine_world_simulation_component_storage_49_19';
const browser = new Browser();

const selectedFrame = () => browser.run(() => Number(document.getElementById('frame-number').value));
const focusedName = () => browser.run(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
const countOf = selector => browser.run(wanted => document.querySelectorAll(wanted).length, selector);

/** Whether the first that matches is wholly inside the window. */
const isInView = selector => browser.run(wanted => {
  const {top, bottom, left, right, width} = document.querySelector(wanted).getBoundingClientRect();
  return width > 0 && top >= 0 && left >= 0 && bottom <= innerHeight + 1 && right <= innerWidth;
}, selector);

/** The names of the calls that are as wide as the flame graph. */
const widestCalls = () => browser.run(() => [...document.querySelectorAll('#flame button')]
    .filter(box => box.offsetWidth === box.parentNode.clientWidth).map(box => box.title.split(': ')[0]));

/** Runs in a page. Lists whatever cannot be read at the window's width. */
function findUnreadable() {
  document.querySelectorAll('details').forEach(fold => fold.open = true);
  const faults = document.documentElement.scrollWidth > innerWidth ? ['the page scrolls sideways'] : [];
  for (const cell of document.querySelectorAll('td, nav a, pre')) {
    if (cell.scrollWidth > cell.clientWidth + 1 || cell.textContent.includes('…') && cell.cellIndex === 0) {
      faults.push(`clipped: ${cell.textContent}`);
    }
  }
  for (const chart of document.querySelectorAll('svg.rp')) {
    const frame = chart.getBoundingClientRect();
    for (const text of frame.width > 0 ? chart.querySelectorAll('text') : []) {
      const {left, right} = text.getBoundingClientRect();
      if (12 * text.getScreenCTM().a < 10) faults.push(`small: ${text.textContent}`);
      if (left < frame.left || right > frame.right || text.textContent.includes('…')) {
        faults.push(`clipped: ${text.textContent}`);
      }
    }
  }
  return faults.slice(0, 5);
}

/** Runs in a page. Clicks each column of figures once, and lists those that then do not fall. It
 *  reads the figures as they are shown. */
function findMissorted() {
  const units = {KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30, µs: 1e3, ms: 1e6, s: 1e9};
  const read = cell => {
    const [, digits, unit] = /^\+?(-?[\d,]*\.?\d+) ?([KMG]iB|[µm]?s)?/.exec(cell.textContent) ?? [];
    return Number(digits?.replaceAll(',', '')) * (units[unit] ?? 1);
  };
  const faults = [];
  for (const heading of document.querySelectorAll('.ready th.n')) {
    if (['by rule', 'sizes'].includes(heading.textContent)) continue; // these hold ranges
    heading.querySelector('button')?.click();
    const rows = [...heading.closest('table').tBodies[0].rows];
    const figures = rows.map(row => read(row.cells[heading.cellIndex])).filter(Number.isFinite);
    if (figures.some((figure, at) => figure > figures[at - 1])) faults.push(`${heading.textContent}: ${figures}`);
  }
  return faults;
}

describe('the pages', () => {
  before(() => browser.start());
  after(() => browser.stop());
  afterEach(() => assert.deepEqual(browser.errors.splice(0), []));

  for (const page of PAGES) {
    it(`${page} can be read at three widths, and sorts the largest first`, async () => {
      await browser.open(page);
      assert.deepEqual(await browser.run(findMissorted), []);
      for (const width of [1280, 683, 400]) {
        await browser.resize(width);
        assert.deepEqual(await browser.run(findUnreadable), [], `at ${width} px`);
      }
      assert.equal(await countOf('img'), 0);
    });
  }

  it('finds calls that are too narrow to be drawn, with their count and share', async () => {
    await browser.open(LARGE);
    const find = async text => {
      await browser.type('#flame-find', text);
      return browser.text('#flame-found');
    };
    assert.equal(await find(RARE), '1 match: 10 allocations, 0.0309%');
    assert.equal(await countOf('#flame .rest.found'), 1);
    await browser.press('Enter');
    assert.equal((await widestCalls()).at(-1), RARE);
    assert.equal(await find('update_system_07'), '26 matches: 200 allocations, 0.617%');
    assert.match(await find(await browser.run(() => places.find(place => place.name === 'spawn_wave').brief)), /^1 match: 21,410 allocations.* whole function/);
    assert.equal(await find('spawn_wave other_file.c:1'), 'No match');
    assert.equal(await find('load_level'), 'No match in play, but there is in loading');
    assert.equal(await find('nonsense'), 'No match');
  });

  it('resets the zoom by a button and by Escape', async () => {
    await browser.open(SMALL);
    for (const reset of [() => browser.click('#flame-reset'), () => browser.press('Escape')]) {
      await browser.click('#flame button', 'fire_gun');
      assert.ok((await widestCalls()).includes('fire_gun'));
      await reset();
      assert.ok(!(await widestCalls()).includes('fire_gun'));
    }
  });

  it('selects a clicked frame, and keeps markup as text', async () => {
    await browser.open(SMALL);
    const {y} = await browser.locate('#timeline');
    const xOf = index => browser.run(
        at => document.getElementById('timeline').getBoundingClientRect().left + pixelOf(at + 0.5), index);
    await browser.clickAt({x: await xOf(21), y});
    assert.doesNotMatch(await browser.text('#frame-panel'), /explode/);
    await browser.press('ArrowLeft');
    assert.match(await browser.text('#frame-panel'), /^Frame 20: .*explode.*16,000/);
    await browser.click('#frame-panel a', 'explode');
    assert.match(await browser.text('#flame-site'), /^explode at <\/script><img><b>/);
    assert.equal(await countOf('img'), 0);
  });

  it('selects an allocation spike among taller frames', async () => {
    await browser.open(LARGE, 683);
    await browser.locate('#timeline');
    // A busy machine would change the recorded times, so these replace them.
    const [onSpike, above] = await browser.run(() => {
      data.frames.forEach(frame => Object.assign(frame, {[FRAME.time]: 9000, [FRAME.allocator]: 10}));
      Object.assign(data.frames[400], {[FRAME.time]: 6000, [FRAME.allocator]: 4000});
      data.frames[401][FRAME.time] = 12000;
      drawTimeline();
      const {left, top} = document.getElementById('timeline').getBoundingClientRect();
      return [3000, 11000].map(us => ({x: left + pixelOf(400.5), y: top + verticalScale().y(us)}));
    });
    await browser.clickAt(onSpike);
    assert.match(await browser.text('#frame-panel'), /^Frame 400: 6 ms, \w+.*spawn_wave/);
    await browser.clickAt(above);
    assert.equal(await selectedFrame(), 401);
    await browser.run(() => Object.assign(data.frames[400], {[FRAME.loading]: 1, [FRAME.time]: 99000}));
    await browser.run(() => Object.assign(data.frames[401], {[FRAME.time]: 9000}));
    await browser.run(() => Object.assign(data.frames[900], {[FRAME.time]: 12000}));
    await browser.clickAt(above);
    assert.equal(await selectedFrame(), 400, 'a frame of loading that rises above play');
  });

  it('gives every hitch its cause, and refuses a frame that does not exist', async () => {
    const [titles, ...rows] = readFileSync('large/frames.csv', 'utf8').trim().split('\r\n').map(row => row.split(','));
    const hitches = rows.filter(row => row[titles.indexOf('hitch_cause')]).map(row => Number(row[0]));
    assert.ok(hitches.length > 10);
    await browser.open(LARGE);
    await browser.focus('#timeline');
    await browser.press('Home');
    for (const hitch of hitches.slice(0, 20)) {
      await browser.press('PageDown');
      assert.match(await browser.text('#frame-panel h3'), new RegExp(`^Frame ${hitch}: [^,]+, (?!no hitch)`));
    }
    await browser.type('#frame-number', '5000');
    await browser.press('Enter');
    assert.match(await browser.text('#frame-error'), /no such frame.* 0 to 1000\./);
    await browser.click('#slowest tbody a');
    assert.equal(await selectedFrame(), Number(await browser.text('#slowest tbody a')));
    assert.equal(await browser.text('#frame-error'), '');
  });

  it('leads from a frame, from Growth and from a caller to the site in the flame graph', async () => {
    await browser.open(LARGE);
    const leadsTo = async name => {
      assert.ok((await browser.text('#flame-site')).startsWith(name));
      assert.ok((await widestCalls()).includes(name));
      assert.ok(await isInView('#flame-site'));
    };
    await browser.type('#frame-number', '0');
    await browser.press('Enter');
    await browser.click('#frame-panel a', 'load_level');
    await leadsTo('load_level');
    await browser.click('nav a', 'Sites');
    await browser.click('#memory a', 'remember_score');
    await leadsTo('remember_score');
    await browser.run(() => new Promise(done => {
      addEventListener('popstate', () => done());
      history.back();
    }));
    await browser.painted();
    assert.ok(await isInView('#memory a'));
    await browser.click('#memory a', 'remember_score');
    assert.ok(await isInView('#flame button.found'));
    await browser.click('#flame-site li a', 'main');
    await leadsTo('main');
  });

  it('filters all 5,000 sites, and opens their callers in a narrow window', async () => {
    await browser.open(LARGE, 400);
    await browser.click('#sites .footer button');
    assert.equal(await browser.text('#sites .footer span'), '200 of 5,003 rows.');
    await browser.type('#sites input', RARE);
    assert.equal(await browser.text('#sites [role=status]'), '5 matches');
    await browser.click('#sites tbody a', RARE);
    assert.match(await browser.text('#sites .site'), /Sizes in the whole run: \d+ B \(100%\).*Called in play from:100% update_system_49/);
    assert.ok(await isInView('#sites .site'));
    await browser.type('#sites input', 'nonsense');
    assert.equal(await browser.text('#sites [role=status]'), 'No match');
  });

  it('has few tab stops, each with a name, and keeps the focus', async () => {
    await browser.open(LARGE);
    const {nodes} = await browser.send('Accessibility.getFullAXTree');
    const controls = nodes.filter(node => /^(button|link|slider|combobox|searchbox|spinbutton)$/.test(node.role?.value));
    assert.deepEqual(controls.filter(node => !node.name.value.trim()), []);
    assert.equal(controls.find(node => node.role.value === 'slider').value.value, await selectedFrame());
    const stops = await browser.run(() => [...document.querySelectorAll('body *')].filter(each => each.tabIndex >= 0).length);
    assert.ok(stops < 80, `${stops} tab stops`);

    await browser.focus('#flame-find');
    await browser.press('Tab');
    assert.equal(await focusedName(), 'all: 32,410 allocations, 100%');
    for (let row = 0; row < 10; row++) await browser.press('ArrowDown');
    assert.match(await focusedName(), /^spawn_wave: 21,410/);
    await browser.press('ArrowRight');
    await browser.press('Enter');
    assert.match(await focusedName(), /^remember_score: 1,000/);
    assert.equal(await browser.text('#flame-status'), await focusedName());
    assert.equal((await widestCalls()).at(-1), 'remember_score');

    await browser.focus('#sites tbody a');
    await browser.press('ArrowDown');
    await browser.press('Enter');
    assert.equal(await focusedName(), await browser.text('#sites tbody tr:nth-child(2) a'));
    assert.equal(await countOf('#sites tbody tr:nth-child(3) .site'), 1);

    await browser.focus('#timeline');
    await browser.press('+');
    assert.equal(await browser.run(() => view.end - view.first), 250);
  });

  it('draws the timeline in a very narrow window', async () => {
    await browser.open(SMALL, 60);
    await browser.focus('#timeline');
    await browser.press('End');
    assert.equal(await selectedFrame(), 59);
  });

  it('describes an empty profile and a threaded one', async () => {
    await browser.open('empty/profile.html');
    assert.equal(await browser.text('#flame-status'), 'Nothing was recorded here.');
    await browser.type('#flame-find', 'update');
    assert.equal(await browser.text('#flame-found'), 'No match');
    await browser.open('threaded/profile.html');
    assert.match(await browser.text('main'), /Threads.*0 .*\(ends the frames\)/s);
    await browser.click('#sites tbody a', 'stream_audio');
    await browser.click('#sites .site a', 'flame graph');
    assert.match(await browser.text('#flame-found'), /^1 match: 500 allocations/);
  });

  it('puts the line to ship first, and copies it', async () => {
    await browser.open('winner/race.html');
    assert.match(await browser.text('.answer h3 + *'), /^Ship this/);
    await browser.click('.answer h3 + p + .shell button', 'Copy');
    assert.equal(await browser.run(() => navigator.clipboard.readText()),
                 "QUICK=a_setting_whose_name_is_too_long_for_a_column ./idle '<b>'");
    await browser.open('no_winner/race.html');
    assert.equal(await countOf('.shell'), 0);
    assert.match(await browser.text('.answer'), /the baseline's speed/);
  });

  it("copies a diagnosis's lines, and leads to each stage's page", async () => {
    await browser.open('winner/diagnosis.html');
    await browser.click('.shell button', 'Copy');
    assert.match(await browser.run(() => navigator.clipboard.readText()), /^QUICK=\w+ \.\/idle '<b>'$/);
    const links = await browser.run(() => [...document.querySelectorAll('main p a')].map(link => link.href));
    assert.deepEqual(links.map(link => link.split('/').at(-1)), ['profile.html', 'race.html', 'tuning.html']);
    for (const link of links) assert.match(readFileSync(new URL(link), 'utf8'), /<h1/);
  });

  it('opens a tuning with its verdicts, and links each type to its curves', async () => {
    await browser.open('large/tuning.html');
    assert.ok(await isInView('.answer tbody tr'));
    assert.ok(await countOf('.warning') <= 1);
    const [, sites] = /at (\d+) sites?, below/.exec(await browser.text('.answer'));
    const types = (await browser.text('#types-1 ~ .table')).match(/\dpool/g).length;
    assert.match(await browser.text('#types-1 + h3 + p'),
                 new RegExp(`^The answer's ${sites} sites? \\w+ ${types} types with the verdict pool`));
    await browser.open('genres/tuning.html');
    const pools = await browser.run(() => [...document.querySelectorAll('.answer')].map(answer => [
      Number(/Pool(?:ing)? (\d+) of/.exec(answer.textContent)?.[1] ?? 0),
      [...answer.nextElementSibling.nextElementSibling.querySelectorAll('td:last-child')]
          .filter(cell => cell.textContent.startsWith('pool')).length,
    ]));
    for (const [inAnswer, inTable] of pools) assert.equal(inAnswer, inTable);
    await browser.click('tbody a');
    assert.equal(await browser.text(':target .title'), await browser.text('tbody a'));
    assert.ok(await isInView(':target'));
  });
});
