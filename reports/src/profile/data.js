/* exported data, FRAME, places, count, size, time, percent, rowsOf, link */
/* global element */
// What the scripts of profile.html share. Names reach the page only as text nodes.

/** `brief` is the label without needless folders. Places in one function have the same `func`.
 *  @typedef {{name: string, label: string, brief: string, func: string, system: boolean}} Place */
/**
 * The rows of page_data.c. null is "not measured".
 * A frame: the FRAME fields, then site, allocations, bytes and µs for each of its costliest sites.
 * A site: place, allocations, distinct sizes, grows buffers, then allocations, bytes, µs and growth
 * in play, [bytes, allocations, ...] and [caller's place, allocations, ...]. The sizes are of the
 * whole run, and so are the callers of a site that does not allocate in play.
 * A call: place, parent or -1, then allocations, bytes and µs in play, and the same in all. It
 * follows its parent.
 * @type {{selected: number, frames: number[][], calls: number[][], sites: Array[]}}
 */
const data = JSON.parse(byId('data').textContent);
const FRAME = {number: 0, loading: 1, time: 2, allocator: 3, workers: 4, faults: 5, allocations: 6,
               frees: 7, live: 8, sites: 9};
/** @type {Place[]} */
const places = [...byId('places').content.children].map(place => {
  const [name, label, home] = [...place.children].map(part => part.textContent);
  const brief = name + label.slice(name.length).replace('folder' in place.dataset ? /^ at / : /^ at (.*\/)?/, ' ');
  return {name, label, brief: label.startsWith(name) ? brief : label,
          func: `${name}\n${home}`, system: place.className === 'system'};
});

/** @param {string} id @returns {HTMLElement} */
function byId(id) {
  return document.getElementById(id);
}

const WHOLE = new Intl.NumberFormat('en');
const ROUNDED = new Intl.NumberFormat('en', {maximumSignificantDigits: 3});
const SHARE = new Intl.NumberFormat('en', {style: 'percent', maximumSignificantDigits: 3});

/** @param {number} value @returns {string} */
function count(value) {
  return (value < 1000 ? ROUNDED : WHOLE).format(value);
}

/** @param {number} value @param {number} step @param {string[]} units @returns {string} */
function scaled(value, step, units) {
  return value >= step && units.length > 1 ? scaled(value / step, step, units.slice(1))
                                           : `${count(value >= 100 ? Math.round(value) : value)} ${units[0]}`;
}

/** @type {(bytes: number) => string} */
const size = bytes => scaled(bytes, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);
/** @type {(us: ?number) => string} */
const time = us => us === null ? '' : scaled(us, 1000, ['µs', 'ms', 's']);
/** @type {(part: number, whole: number) => string} */
const percent = (part, whole) => SHARE.format(part / whole);

/** @param {number[]} numbers @param {number} width @returns {number[][]} */
function rowsOf(numbers, width) {
  return Array.from({length: numbers.length / width},
                    (_, row) => numbers.slice(row * width, (row + 1) * width));
}

/** sites.js follows these, and the ones that the tables have.
 *  @param {'site'|'place'} kind @param {number} index @param {string} text @returns {HTMLElement} */
function link(kind, index, text) {
  return element('a', {href: `#${kind}-${index}`}, text);
}
