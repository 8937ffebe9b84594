// Applies cs_rename's patches, many to a compile, and finds those that add an error.
import { execSync } from 'node:child_process';

async function ask(trial, symbol) {
  const { text } = await trial.server.call('cs_rename', { symbol_name: symbol.id, to: trial.newName(symbol) });
  return { text, command: text.match(/^git .*/m)?.[0], isUnsure: /^(possible, not renamed|unsure:)/m.test(text) };
}

const innermostFirst = (a, b) => b.id.split('#')[1].split('.').length - a.id.split('#')[1].split('.').length;

async function errorsAfter(trial, symbols) {
  const renamed = new Map();
  for (const symbol of symbols.toSorted(innermostFirst)) {
    let { text, command } = await ask(trial, symbol);
    // An embedded field takes its type with it, whose name is in the ids of its members.
    const id = symbol.id.replace(/(?<=#)\w+(?=\.)/, (name) => renamed.get(name) ?? name);
    if (!command) ({ text, command } = await ask(trial, { ...symbol, id }));
    renamed.set(symbol.name, trial.newName(symbol));
    if (!command) throw new Error(`${symbol.id} got a patch alone, but not after the others:\n${text}`);
    execSync(command, { cwd: trial.project.root, env: trial.project.env, stdio: 'pipe' });
  }
  const errors = trial.newErrors();
  trial.restore();
  return errors;
}

// A group that fails is parted: into each symbol that an error names and the rest, or else into halves.
async function breaking(trial, symbols) {
  const errors = symbols.length > 0 ? await errorsAfter(trial, symbols) : [];
  if (errors.length === 0) return [];
  if (symbols.length === 1) {
    trial.note(`BREAKS ${symbols[0].id}\n${errors.slice(0, 4).map(({ file, line, message }) => `  ${file}:${line} ${message}`).join('\n')}`);
    return symbols;
  }
  const isNamed = (symbol) => errors.some(({ message }) => new RegExp(`\\b(${symbol.name}|${trial.newName(symbol)})\\b`).test(message));
  const named = symbols.filter(isNamed);
  const half = symbols.length >> 1;
  const parts = named.length > 0
    ? [...named.map((symbol) => [symbol]), symbols.filter((symbol) => !named.includes(symbol))]
    : [symbols.slice(0, half), symbols.slice(half)];
  const found = [];
  for (const part of parts) found.push(...await breaking(trial, part));
  if (found.length === 0) throw new Error(`patches that are each sound break together: ${JSON.stringify(errors[0])}`);
  return found;
}

export async function scorePatches(trial, symbols) {
  const sure = [];
  let refused = 0;
  for (const symbol of symbols) {
    const { text, command, isUnsure } = await ask(trial, symbol);
    if (!command) refused += 1;
    if (command && !isUnsure) sure.push(symbol);
    else trial.note(`${symbol.kind} ${symbol.id}\n${text.split('\n').slice(command ? 2 : 0, -1).slice(0, 5).join('\n')}`);
  }
  const broken = await breaking(trial, sure);
  const unsure = symbols.length - sure.length - refused;
  return `${sure.length} of ${symbols.length} with nothing unsure in code (${unsure} unsure, ${refused} refused); ${sure.length - broken.length} of those add no error`;
}
