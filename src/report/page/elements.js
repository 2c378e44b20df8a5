// The parts that a page is built from. Data enters only as text nodes, never as markup.

const data = JSON.parse(document.getElementById('data').textContent);
const main = document.querySelector('main');

/**
 * `kind` is a tag and its classes, as in 'p.faint'. Children that are false or absent are skipped.
 */
function element(kind, ...children) {
  const [tag, ...classes] = kind.split('.');
  const made = document.createElement(tag);
  made.className = classes.join(' ');
  for (const child of children.flat()) {
    if (child) made.append(child);
  }
  return made;
}

function button(text, onclick) {
  return Object.assign(element('button', text), {onclick});
}

/** Calls `onPick` with the place of the text that is chosen. */
function picker(name, texts, chosen, onPick) {
  const select = element('select', texts.map(text => element('option', text)));
  select.selectedIndex = chosen;
  select.onchange = () => onPick(select.selectedIndex);
  return Object.assign(select, {ariaLabel: name});
}

function section(id, title, ...children) {
  return Object.assign(element('section', element('h2', title), ...children), {id});
}

const tones = new Map([
  ...['ok', 'PASS', 'better', 'mended'].map(word => [word, 'good']),
  ...['wrong', 'error', 'FAIL', 'worse', 'broken', 'failing'].map(word => [word, 'bad']),
  ...['unchecked', 'WARN', 'SLOW', 'lost', 'noisy', 'over!'].map(word => [word, 'doubtful']),
]);

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** The item with the highest score. */
function best(items, scoreOf) {
  return items.reduce((a, b) => scoreOf(b) > scoreOf(a) ? b : a, items[0]);
}

/** The heading, and the switch between light and dark, which begins as the system has it. */
function masthead(title, ...lines) {
  const classes = document.documentElement.classList;
  const system = matchMedia('(prefers-color-scheme: dark)');
  const setDark = dark => {
    classes.toggle('dark', dark);
    document.dispatchEvent(new Event('theme'));
  };
  system.onchange = () => setDark(system.matches);
  setDark(system.matches);
  return element(
      'header', element('div', element('h1', title), lines),
      button('Light / dark', () => setDark(!classes.contains('dark'))));
}
