// The page of a run: its devices, headlines and faults, then figures, then every row.

const rows = data.rows.map(row => {
  const [device, place, notes] = row.places;
  return Object.assign(
      row, data.cases[place], {device: data.devices[device], notes: data.notes[notes]});
});
const rowsOf = grouped(rows, row => row.device);
const measured = all => all.filter(row => row.rate !== undefined);

const deviceColumn = {
  title: 'device',
  text: item => item.device.label
};

function devicesSection() {
  return section(
      'devices', 'Devices',
      table(
          data.devices,
          [
            {title: 'verdict', text: device => device.verdict, toned: true},
            {title: 'device', text: device => device.label},
            {title: 'name', text: device => device.name},
            {
              title: 'host',
              text: device => device.label.startsWith(device.host) ? '' : device.host
            },
            {title: 'driver', text: device => device.software},
            {title: 'sensors', text: device => device.vitals, style: 'prose'},
          ],
          8));
}

function headline(row) {
  const [rate, share] = ['rate', 'limit'].map(
      name => row.cells[data.columns.findIndex(column => column.name === name)]);
  const withoutLimit = row.peak?.text ?? 'limit unknown';
  const filled = element('div');
  filled.style.width = `${row.limit ? 100 * row.rate / row.limit : 0}%`;
  return element(
      'div.card', element('div', row.benchmark), element('div.rate', rate),
      row.limit && element('div.meter', filled),
      element(
          'div.faint',
          row.limit ? `${share} of ${scaled(row.limit, {})}${row.unit}` : withoutLimit),
      element('div.faint', row.params));
}

/** A verdict's reasons already name its device's wrong rows. */
function faultsSection() {
  const faults =
      data.findings.map(finding => ({...finding, device: data.devices[finding.device]})).reverse();
  for (const row of rows) {
    const failed = row.failed && !row.device.verdict;
    if (!failed && !isOverLimit(row)) continue;
    faults.push({
      word: failed ? row.status : 'over!',
      device: row.device,
      text: `${row.label}: ${row.notes}`
    });
  }
  const gravity = fault => Number(tones.get(fault.word) === 'bad');
  faults.sort((a, b) => gravity(b) - gravity(a));
  const columns = [
    {title: 'state', text: fault => fault.word, toned: true}, deviceColumn,
    {title: 'reason', text: fault => fault.text, style: 'prose'}
  ];
  const nothing = measured(rows).length ?
      element('p.good', 'No wrong result, failure or outlier.') :
      element('p.bad', 'Nothing was measured.');
  return section(
      'faults', 'Anything wrong',
      !data.complete && element('p.doubtful', 'The run is not complete.'),
      faults.length ? table(faults, columns, 10) : nothing);
}

function rowsSection() {
  // These sort by their exact values, and any other column by the number that its text begins with.
  const exactValues = {
    rate: row => row.rate,
    limit: row => row.rate / (row.limit ?? row.peak?.value),
    max_ulp: row => row.accuracy?.worst,
    max_absolute: row => row.accuracy?.absolute,
    bits: row => row.accuracy?.bits
  };
  const figureColumn = ({name, title}, place) => ({
    title,
    text: row => row.cells[place],
    value: exactValues[name] ?? (row => parseFloat(row.cells[place].replace(/^[±~]/, ''))),
    style: 'number'
  });
  const caseColumns = data.sweep ? configurationColumns(rows) : [
    {title: 'benchmark', text: row => row.benchmark}, {title: 'params', text: row => row.params}
  ];
  return section(
      'rows', data.sweep ? 'All configurations' : 'All rows',
      table(
          rows,
          [
            ...data.devices.length > 1 ? [deviceColumn] : [],
            ...caseColumns,
            ...data.columns.map(figureColumn),
            {
              title: 'energy',
              text: row => row.energy?.text,
              value: row => row.energy?.whole.value,
              style: 'number'
            },
            {title: 'check', text: row => row.status, toned: true},
            {title: 'notes', text: row => row.notes, style: 'prose.faint'},
          ],
          50),
      data.peakLegend !== '' && element('p.faint', data.peakLegend));
}

const headlines = element('div.headlines');
const figures = element('div.figures');
const acrossDevices = card(
    'side-by-side', 'Devices side by side',
    [...overviews(measured(rows)), ...sideBySide(measured(rows))]);

function showDevice(place) {
  const device = data.devices[place];
  const all = rowsOf.get(device) ?? [];
  const own = measured(all);
  headlines.replaceChildren(...headlineRows(own).map(headline));
  figures.replaceChildren(
      ...[data.sweep && heatMap(all),
          card('roofline', 'Roofline', data.sweep ? sweepRooflines(device, own) : rooflines(own)),
          card('sweeps', 'Sweeps', sweeps(own)),
          card('shares', 'Share of the limit', sharesOfLimit(own)),
          card('math', 'Speed against error', speedAgainstError(own)),
          card('binades', 'Error by binade', errorByBinade(all)),
          card('energy', 'Energy', energies(own)),
          card('traces', 'Traces', traces(device, own)),
          acrossDevices,
  ].filter(Boolean));
  figures.parentNode.hidden = figures.childElementCount === 0;
  drawCards();
}

const rankings =
    data.rankings.map(([heading, text]) => element('p', element('b', `${heading}: `), text));
main.append(element(
    'div',
    masthead(
        'kerngauge report', element('p', [data.verdicts, data.tally].filter(Boolean).join(' · ')),
        element(
            'p.faint',
            [`kerngauge ${data.command}`, `version ${data.version}`, data.started]
                .filter(Boolean)
                .join(' · '))),
    devicesSection(),
    section(
        'headlines', 'Headlines',
        data.devices.length > 1 &&
            element(
                'div.bar',
                picker(
                    'Device', data.devices.map(device => `${device.label}, ${device.name}`), 0,
                    showDevice),
                element('span.faint', 'for the headlines and the figures')),
        headlines),
    faultsSection(),
    rankings.length > 0 && section('rankings', 'The best configurations', rankings),
    section('figures', 'Figures', figures), rowsSection()));
if (data.devices.length) showDevice(0);
