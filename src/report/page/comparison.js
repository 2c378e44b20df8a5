// The page of a comparison.

const mostChanges = 25;

/** The largest, either way. */
function changesFigure(part) {
  const size = row => Math.abs(Math.log1p(row[part].value));
  const rows = data.rows.filter(row => row[part])
                   .sort((a, b) => size(b) - size(a))
                   .slice(0, mostChanges)
                   .sort((a, b) => b[part].value - a[part].value);
  const severalDevices = rows.some(row => row.device !== rows[0].device);
  return {
    x: {label: `change in ${part}`, unit: '%', bare: true},
    y: {
      label: 'row',
      names: rows.map(row => severalDevices ? `${row.device} ${row.label}` : row.label)
    },
    series: [{
      name: part,
      bars: true,
      points: rows.map((row, y) => ({
                         x: 100 * row[part].value,
                         low: 100 * row[part].low,
                         high: 100 * row[part].high,
                         y,
                         name: row.outcome
                       })),
    }],
  };
}

const parts = ['time', 'error', 'energy'].filter(part => data.rows.some(row => row[part]));
const changeColumns = [
  {title: 'outcome', text: row => row.outcome, value: row => row.gravity, toned: true},
  {title: 'device', text: row => row.device},
  {title: 'row', text: row => row.label},
  ...['old', 'new'].map((title, side) => ({
                          title,
                          text: row => row.rates[side],
                          value: row => rateIn(row.rates[side]),
                          style: 'number'
                        })),
  ...parts.map(part => ({
                 title: part,
                 text: row => row[part]?.text,
                 value: row => row[part]?.value,
                 style: 'number'
               })),
  {title: 'notes', text: row => row.notes, style: 'prose.faint'},
];

function rateIn(text) {
  return parseFloat(text) * 1000 ** ('kMGTP'.indexOf(text.split(' ')[1]?.[0]) + 1);
}

main.append(element(
    'div',
    masthead(
        'kerngauge comparison', element(data.passed ? 'p.good' : 'p.bad', data.conclusion),
        element('p.faint', `From ${data.old} to ${data.new}`)),
    data.setUp.length > 0 &&
        section(
            'set-up', 'The set-up differs',
            table(data.setUp, [{title: 'difference', text: line => line, style: 'prose'}], 10)),
    parts.length > 0 &&
        section(
            'figures', 'Figures',
            element(
                'div.figures',
                card(
                    'changes', 'The largest changes',
                    parts.map(part => ({name: part, make: () => changesFigure(part)}))))),
    data.rows.length > 0 &&
        section(
            'rows', 'Shared rows',
            table(data.rows.sort((a, b) => a.gravity - b.gravity), changeColumns, 50)),
    data.unpaired.length > 0 &&
        section(
            'unpaired', 'Rows on one side only',
            table(
                data.unpaired,
                [
                  {title: 'only in', text: ([file]) => file},
                  {title: 'row', text: ([, text]) => text}
                ],
                20))));
drawCards();
