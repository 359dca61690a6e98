// What every page does: tables that sort, filter and grow on request, and lines that can be copied.

/** A longer table shows this many rows at a time, as page.css does before this script runs. */
const ROWS_AT_ONCE = 100;
/** A table with this many rows has a filter. */
const FILTERED_ROWS = 30;

/** @param {string} tag @param {object} properties @param {...(Node|string)} children
 *  @returns {HTMLElement} */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

class Table {
  /** @param {HTMLTableElement} table */
  constructor(table) {
    this.body = table.tBodies[0];
    /** All of them, in their present order. The body holds only those that are shown. */
    this.rows = [...this.body.rows];
    this.texts = new Map(this.rows.map(row => [
      row, [...row.querySelectorAll('td:not(.n)')].map(cell => cell.textContent).join('\n').toLowerCase(),
    ]));
    this.wanted = '';
    this.most = ROWS_AT_ONCE;
    this.tally = element('span', {});
    this.more = element('button', {onclick: () => this.showMore()}, 'Show more');
    this.footer = element('p', {className: 'footer'}, this.tally, ' ', this.more);
    table.parentNode.after(this.footer);
    table.classList.add('ready');
    for (const heading of table.tHead.rows[0].cells) this.makeSortable(heading);
    this.body.addEventListener('focusin', event => this.setTabStop(event.target));
    this.body.addEventListener('keydown', event => this.moveFocus(event));
    this.show();
  }

  /** A row's `detail` is a further row that stays below it.
   *  @returns {HTMLTableRowElement[]} those that match the filter */
  show() {
    const matching = this.rows.filter(row => this.texts.get(row).includes(this.wanted));
    this.body.replaceChildren(
        ...matching.slice(0, this.most).flatMap(row => row.detail ? [row, row.detail] : row));
    this.more.hidden = matching.length <= this.most;
    this.footer.hidden = this.more.hidden && matching.length > 0;
    this.tally.textContent = matching.length === 0 ? 'No match.'
        : `${this.most.toLocaleString('en')} of ${matching.length.toLocaleString('en')} rows.`;
    this.setTabStop(this.links()[0]);
    return matching;
  }

  showMore() {
    const firstNew = this.most;
    this.most += ROWS_AT_ONCE;
    const row = this.show()[firstNew];
    const target = row.querySelector('a') ?? Object.assign(row, {tabIndex: -1});
    target.focus();
  }

  /** @param {string} text @returns {number} the rows that match */
  filter(text) {
    this.wanted = text.trim().toLowerCase();
    this.most = ROWS_AT_ONCE;
    return this.show().length;
  }

  /** Figures sort only by the values that the writer gave, since 488 B is less than 1.34 MiB.
   *  @param {HTMLTableCellElement} heading */
  makeSortable(heading) {
    const numeric = heading.classList.contains('n');
    const keyOf = row => {
      const cell = row.cells[heading.cellIndex];
      return numeric ? cell.dataset.v : cell.textContent;
    };
    if (this.rows.length < 2 || !this.rows.some(keyOf)) return;
    const compare = numeric ? (a, b) => a - b : new Intl.Collator('en', {numeric: true}).compare;
    const sort = () => {
      const descends = heading.ariaSort ? heading.ariaSort === 'ascending' : numeric;
      for (const other of heading.parentNode.cells) other.removeAttribute('aria-sort');
      heading.ariaSort = descends ? 'descending' : 'ascending';
      const keyed = this.rows.map(row => ({row, key: keyOf(row)}));
      // Empty cells come last in both directions.
      keyed.sort((a, b) => a.key && b.key ? compare(a.key, b.key) * (descends ? -1 : 1)
                                          : !a.key - !b.key);
      this.rows = keyed.map(({row}) => row);
      this.most = ROWS_AT_ONCE;
      this.show();
    };
    heading.append(element('button', {}, ...heading.childNodes));
    heading.addEventListener('click', sort);
  }

  /** The rows' links are one stop of the Tab key. @returns {HTMLElement[]} */
  links() {
    return [...this.body.querySelectorAll(':scope > tr > td > a')];
  }

  /** @param {HTMLElement} stop */
  setTabStop(stop) {
    const links = this.links();
    if (!links.includes(stop)) return;
    for (const link of links) link.tabIndex = link === stop ? 0 : -1;
  }

  /** @param {KeyboardEvent} event */
  moveFocus(event) {
    const links = this.links(), at = links.indexOf(event.target);
    const to = {ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: links.length - 1}[event.key];
    if (at < 0 || to === undefined) return;
    event.preventDefault();
    links[to]?.focus();
  }
}

/** @param {Table[]} filtered @returns {HTMLElement} */
function makeFilter(filtered) {
  const status = element('span', {role: 'status'});
  const input = element('input', {type: 'search'});
  input.oninput = () => {
    const matches = filtered.reduce((sum, table) => sum + table.filter(input.value), 0);
    const words = matches === 0 ? 'No match' : `${matches.toLocaleString('en')} match${matches > 1 ? 'es' : ''}`;
    status.textContent = input.value.trim() ? words : '';
  };
  return element('div', {className: 'controls'}, element('label', {}, 'Filter ', input), status);
}

/** Tables inside an element of the class one-filter share a filter, below its first paragraph. */
function startTables() {
  const start = table => new Table(table);
  for (const section of document.querySelectorAll('.one-filter:has(table)')) {
    const tables = [...section.querySelectorAll('table')].map(start);
    section.querySelector('p').after(makeFilter(tables));
  }
  for (const table of document.querySelectorAll('table:not(.ready)')) {
    const started = start(table);
    if (started.rows.length >= FILTERED_ROWS) table.parentNode.before(makeFilter([started]));
  }
}

/** @param {HTMLElement} line */
function addCopyButton(line) {
  const button = element('button', {ariaLive: 'polite'}, 'Copy');
  button.onclick = async () => {
    getSelection().selectAllChildren(line);
    try {
      await navigator.clipboard.writeText(line.textContent);
      button.textContent = 'Copied';
    } catch {
      button.textContent = 'Press Ctrl+C'; // a page served without HTTPS has no clipboard
    }
  };
  button.onblur = () => button.textContent = 'Copy';
  line.after(button);
}

startTables();
document.querySelectorAll('.shell pre').forEach(addCopyButton);
