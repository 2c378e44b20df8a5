// A table that sorts and filters. Only one page of it is ever in the document, whatever its length.

const collator = new Intl.Collator('en', {numeric: true});

/** Items with no value come last, either way. */
function sortedBy(items, column, sign) {
  const pairs = items.map(item => [(column.value ?? column.text)(item), item]);
  const absent = ([value]) =>
      value === undefined || value === null || value === '' || Number.isNaN(value);
  const order = ([a], [b]) => sign * (typeof a === 'string' ? collator.compare(a, b) : a - b);
  return pairs.filter(pair => !absent(pair))
      .sort(order)
      .concat(pairs.filter(absent))
      .map(pair => pair[1]);
}

function cellOf(item, column) {
  const text = column.text(item);
  const cell = element(`td.${column.style ?? ''}.${column.toned && tones.get(text) || ''}`, text);
  cell.dataset.title = column.title;
  return cell;
}

/**
 * A column has a `title` and `text(item)`. It may have `value(item)` to sort by, a `style` for its
 * cells, and `toned` to colour a status. Columns that are empty throughout are left out.
 */
function table(items, allColumns, pageLength) {
  const columns = allColumns.filter(column => items.some(column.text));
  const body = element('tbody');
  const position = element('span.faint');
  const filter =
      Object.assign(element('input'), {type: 'search', placeholder: 'Filter', ariaLabel: 'Filter'});
  const texts = new Map();
  let [sorted, shown, first] = [items, items, 0];

  const back = button('Previous', () => show(first - pageLength));
  const forward = button('Next', () => show(first + pageLength));
  function show(from) {
    first = from;
    const page = shown.slice(first, first + pageLength);
    body.replaceChildren(
        ...page.map(item => element('tr', columns.map(column => cellOf(item, column)))));
    position.textContent = page.length ?
        `${first + 1} to ${first + page.length} of ${shown.length}` :
        'No row matches';
    back.disabled = first === 0;
    forward.disabled = first + pageLength >= shown.length;
  }

  function textOf(item) {
    if (!texts.has(item))
      texts.set(item, columns.map(column => column.text(item) ?? '').join(' ').toLowerCase());
    return texts.get(item);
  }
  filter.oninput = () => {
    const words = filter.value.toLowerCase().split(' ').filter(Boolean);
    shown = sorted.filter(item => words.every(word => textOf(item).includes(word)));
    show(0);
  };

  const titles = columns.map(column => {
    const title = element(`th.${column.style ?? ''}`, button(column.title, () => {
                            const ascending = title.ariaSort !== 'ascending';
                            for (const other of titles) other.ariaSort = null;
                            title.ariaSort = ascending ? 'ascending' : 'descending';
                            sorted = sortedBy(items, column, ascending ? 1 : -1);
                            filter.oninput();
                          }));
    return title;
  });

  show(0);
  return element(
      'div', items.length > 5 && element('div.bar', filter),
      element('div.card.scroller', element('table', element('thead', element('tr', titles)), body)),
      items.length > pageLength && element('div.bar', back, forward, position));
}
