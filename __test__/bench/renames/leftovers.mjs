// Renames definitions and nothing else, and compares what cs_delta names with what the compiler reports.
import fs from 'node:fs';

const SYMBOLS_PER_COMPILE = 10;
const BUDGET = 20000;
const SECTION = /^(broken|possibly broken|old names in text) \(/;
// Where a message has no quotes around a name, it has no everyday words to mistake for one either.
const QUOTES = { typescript: `['".]`, python: '"', rust: '[`:]', go: '\\b', java: '\\b', c: "'", csharp: "['.<(]" };

// With a class missing, javac takes it for any type, and lists its overloads at calls that have nothing to do with it.
const FOLLOW_ON_ERROR = /^(ref\.ambiguous|name\.clash)/;

// Gives the place of the name, which is the first of that word that is in no decorator or comment.
function renameDefinition(trial, symbol) {
  const file = trial.project.path(symbol.path);
  const lines = fs.readFileSync(file, 'utf8').split('\n');
  const word = new RegExp(`(?<![\\w$@"])${symbol.name}(?![\\w$])`);
  const index = lines.findIndex((line, at) => at >= symbol.line - 1 && word.test(line) && !/^\s*(@\S+(\(.*)?$|#\[|\/\/|\*)/.test(line));
  // A Go method's receiver comes before its name.
  const start = lines[index].match(/^func \(.*?\) /)?.[0].length ?? 0;
  lines[index] = lines[index].slice(0, start) + lines[index].slice(start).replace(word, trial.newName(symbol));
  fs.writeFileSync(file, lines.join('\n'));
  return `${symbol.path}:${index + 1}`;
}

// Each place that cs_delta names, with the first section that has it.
async function namedPlaces(server) {
  const places = new Map();
  const offsets = new Set([0]);
  for (const offset of offsets) {
    const { text } = await server.call('cs_delta', { budget: BUDGET, offset });
    let section;
    let file;
    for (const row of text.split('\n')) {
      if (!row.startsWith(' ')) section = row.match(SECTION)?.[1];
      if (!section) continue;
      const next = row.match(/^ {2}….*offset=(\d+)/);
      if (next) offsets.add(Number(next[1]));
      file = row.match(/^ {2}([^\s:…]+)/)?.[1] ?? file;
      // A row is one line with its text after a colon, or several lines with commas between them.
      const lines = row.match(/^(?: {2}[^\s:]+:| {3})(\d.*?)(?:: |$)/)?.[1].split(', ') ?? [];
      for (const place of lines.map((line) => `${file}:${parseInt(line)}`)) if (!places.has(place)) places.set(place, section);
    }
  }
  return places;
}

export async function scoreLeftovers(trial, symbols, language) {
  // A compiler that stops at a missing type would never get to the missing members.
  const ordered = symbols.toSorted((a, b) => a.kind.localeCompare(b.kind));
  const total = { reported: 0, named: 0, sure: 0 };
  for (let start = 0; start < ordered.length; start += SYMBOLS_PER_COMPILE) {
    const group = ordered.slice(start, start + SYMBOLS_PER_COMPILE);
    const edited = group.map((symbol) => renameDefinition(trial, symbol));
    const quote = QUOTES[language];
    const oldName = new RegExp(`${quote}(${group.map((symbol) => symbol.name).join('|')})${quote}`);
    const errors = trial.newErrors().filter(({ message }) => oldName.test(message) && !FOLLOW_ON_ERROR.test(message));
    const reported = new Map(errors.map(({ file, line, message }) => [`${file}:${line}`, message]));
    const named = await namedPlaces(trial.server);
    for (const [place, message] of reported) {
      if (edited.includes(place)) continue;
      total.reported += 1;
      if (named.has(place)) total.named += 1;
      else trial.note(`MISSED ${place} ${message.slice(0, 160)}`);
      if (named.get(place) === 'broken') total.sure += 1;
    }
    trial.restore();
  }
  const share = (count) => `${((100 * count) / total.reported).toFixed(1)}%`;
  return `${total.named} of ${total.reported} lines named (${share(total.named)}); ${share(total.sure)} as surely broken`;
}
