for (const th of document.querySelectorAll('th')) {
  const button = document.createElement('button');
  button.append(...th.childNodes);
  th.append(button);
  th.addEventListener('click', () => {
    const sign = th.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
    for (const other of th.parentNode.cells) other.removeAttribute('aria-sort');
    th.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
    const body = th.closest('table').tBodies[0];
    body.append(...[...body.rows].sort((rowA, rowB) => {
      const a = rowA.cells[th.cellIndex], b = rowB.cells[th.cellIndex];
      if (!a.textContent || !b.textContent) return !a.textContent - !b.textContent;
      if (a.dataset.v && b.dataset.v) return sign * (a.dataset.v - b.dataset.v);
      return sign * a.textContent.localeCompare(b.textContent, 'en', {numeric: true});
    }));
  });
}
