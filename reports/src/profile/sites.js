/* global element, data, places, byId, count, size, time, percent, rowsOf, link, goToFrame, showFunction */
// A site's figures, sizes and callers, and the links of profile.html that lead to sites and frames.

/** @param {number} site @returns {HTMLElement} */
function describeSite(site) {
  const [place, allocations, distinct, grows, inPlay, bytes, us, growth, sizes, callers] = data.sites[site];
  const facts = [`${count(inPlay)} of its ${count(allocations)} allocations`, size(bytes)];
  if (us !== null) facts.push(`${time(us)} in the allocator`);
  if (growth > 0) facts.push(`growth of ${size(growth)}`);
  const common = rowsOf(sizes, 2).map(
      ([each, calls]) => `${count(each)} B (${percent(calls, allocations)})`);
  const others = distinct > common.length ? `, and ${count(distinct - common.length)} more` : '';
  return element('div', {className: 'site'},
      element('p', {}, element('b', {}, places[place].label)),
      element('p', {}, `In play: ${facts.join(', ')}.`),
      element('p', {}, common.length > 0 ? `Sizes in the whole run: ${common.join(', ')}${others}.` : '',
              grows ? ' It enlarges its blocks: reserve their size.' : ''),
      element('p', {}, callers.length > 0 ? `Called${inPlay > 0 ? ' in play' : ''} from:` : 'No caller was recorded.'),
      element('ul', {}, ...rowsOf(callers, 2).map(([caller, calls]) => element(
          'li', {}, `${percent(calls, inPlay || allocations)} `, link('place', caller, places[caller].label)))));
}

/** Opens or closes a site below its row of the Sites tables.
 *  @param {HTMLElement} name @param {number} site */
function toggleSite(name, site) {
  const row = name.closest('tr');
  name.ariaExpanded = String(!row.detail);
  if (row.detail) {
    row.detail.remove();
    row.detail = null;
    return;
  }
  const description = describeSite(site);
  description.append(element('p', {}, link('place', data.sites[site][0], 'Show it in the flame graph')));
  row.detail = element('tr', {className: 'detail'}, element('td', {colSpan: row.cells.length}, description));
  row.after(row.detail);
  description.scrollIntoView({block: 'nearest'});
}

/** A caller that allocates nothing itself is described by the sites of its function, if it has any.
 *  @param {number} place @param {number} [site] */
function showPlace(place, site) {
  const MOST_LISTED = 10;
  const panel = byId('flame-site');
  const inFunction = [...data.sites.keys()].filter(
      other => places[data.sites[other][0]].func === places[place].func);
  site ??= inFunction.find(other => data.sites[other][0] === place);
  showFunction(places[place]);
  panel.replaceChildren(site !== undefined ? describeSite(site) : element('div', {className: 'site'},
      element('p', {}, element('b', {}, places[place].label)),
      element('p', {}, 'This line allocates only through what it calls.',
              inFunction.length > 0 ? ' The costliest sites in its function are:' : ''),
      element('ul', {}, ...inFunction.slice(0, MOST_LISTED).map(other =>
          element('li', {}, link('site', other, places[data.sites[other][0]].label))))));
  panel.scrollIntoView({block: 'end'});
  panel.focus({preventScroll: true});
}

/** @param {number} number */
function showFrameNumber(number) {
  goToFrame(number);
  byId('frames').scrollIntoView();
  byId('timeline').focus({preventScroll: true});
}

/** Lets Back return to this spot. It would go to the section instead, if the address named one.
 *  @param {string} section */
function leaveLink(section) {
  history.replaceState(null, '', location.href.split('#')[0]);
  history.pushState(null, '', section);
}

// In two tables the whole row stands for its link.
addEventListener('click', event => {
  const row = event.target.closest(':is(#sites, #slowest) tbody tr:not(.detail)');
  const anchor = event.target.closest('a') ?? (getSelection().isCollapsed && row?.querySelector('a'));
  const [, kind, digits] = /^#(site|place|frame)-(\d+)$/.exec(anchor?.hash) ?? [];
  if (!kind) return;
  event.preventDefault();
  const index = Number(digits);
  if (kind === 'site' && row) return toggleSite(anchor, index);
  leaveLink(kind === 'frame' ? '#frames' : '#calls');
  if (kind === 'frame') showFrameNumber(index);
  else if (kind === 'place') showPlace(index);
  else showPlace(data.sites[index][0], index);
});
