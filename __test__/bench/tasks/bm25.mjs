// The baseline: BM25 over function-sized chunks, packed best first until the budget is full.
import { git } from './repos.mjs';
import { ceiling, countTokens, lineReader, remember } from './text.mjs';

const STOP = new Set('an and are as at be but by for from has have if in is it not of on or self that the this to was we when with'.split(' '));
// The files that it reads, and the line with which a definition starts in each.
const DEFINITION = [
  [/\.py$/, /^ {0,4}(async +def|def|class) /],
  [/\.[cm]?[jt]sx?$/, /^(export|function|async|class|interface|type) |^(const|let|var) .*(=>|function)|^[\w.]+ = function|^( {2}|\t)((public|private|protected|static|async|get|set) )*(?!(if|for|while|switch|return)\b)[\w#$]+(<.*>)?\((.*\{)?$/],
  [/\.go$/, /^(func|type) /],
  [/\.rs$/, /^ {0,8}(pub(\(\w+\))? )?((async|const|unsafe) )*(fn|struct|enum|trait|impl|macro_rules!)[ <]/],
  [/\.java$/, /^( {0,8}|\t{0,2})(@\w+ )?(public|protected|private|static|class|interface|enum) [^;=]*$/],
  [/\.(c|h|cc|cpp|hpp)$/, /^(template ?<|(class|struct) [^;]*$)|^ {0,2}(?!(if|for|while|switch|return|else)\b)[A-Za-z_][\w:<>,*& ]*[ *&][\w:~]+\([^;]*$/],
  [/\.rb$/, /^ *(def|class) /],
  [/\.php$/, /^ {0,4}((final|abstract|public|protected|private|static) )*(function|class|trait|interface) /],
];

// "getHTTPResponse" gives gethttpresponse, get, http, response.
const split = remember((word) => {
  const parts = word.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
  return (parts.length > 1 ? [word, ...parts] : parts).map((part) => part.toLowerCase()).filter((part) => part.length > 1 && !STOP.has(part));
});

function terms(text) {
  const found = [];
  for (const word of text.match(/[A-Za-z_]\w*/g) ?? []) for (const part of split(word)) found.push(part);
  return found;
}

// Cuts before each definition (and its decorators and comments), and every 100 lines inside a long one.
function chunks(file, lines) {
  const [, definition] = DEFINITION.find(([ending]) => ending.test(file));
  const cuts = [0];
  lines.forEach((line, at) => {
    if (line.length > 300 || !definition.test(line)) return;
    while (at > 0 && /^\s*(@|\/?\*|\/\/|#[[ ]|template ?<)/.test(lines[at - 1])) at--;
    if (at > cuts.at(-1)) cuts.push(at);
  });
  return cuts.flatMap((cut, n) => {
    let end = cuts[n + 1] ?? lines.length;
    while (end > cut && !lines[end - 1].trim()) end--;
    const pieces = [];
    for (let from = cut; from < end; from += 100) {
      const to = Math.min(end, from + 100);
      pieces.push({ path: file, line: from + 1, end_line: to, source: lines.slice(from, to).join('\n') });
    }
    return pieces;
  });
}

function pack(ranked, budget) {
  const reply = { items: [], text: '' };
  for (const chunk of ranked.slice(0, 100)) {
    const block = `${chunk.path}:${chunk.line}-${chunk.end_line}\n${chunk.source}\n\n`;
    chunk.tokens ??= countTokens(block);
    if (chunk.tokens > budget) continue;
    budget -= chunk.tokens;
    reply.items.push({ path: chunk.path, line: chunk.line, end_line: chunk.end_line, level: 'source' });
    reply.text += block;
  }
  return reply;
}

export function bm25(dir, k1 = 1.2, b = 0.75) {
  // Takes a row of `git ls-files --stage`, so that each version of a file is read once.
  const chunksOf = remember((row) => {
    const file = row.slice(row.indexOf('\t') + 1);
    if (!DEFINITION.some(([ending]) => ending.test(file))) return [];
    return chunks(file, lineReader(dir)(file).map((line) => line.replace(/\r$/, ''))).map((chunk) => {
      const words = terms(`${chunk.path} ${chunk.source}`);
      return { ...chunk, words, length: words.length };
    });
  });
  let last = {};
  const rank = (task) => {
    const rows = git(dir, ['ls-files', '--stage', '-z']);
    if (last.task === task && last.rows === rows) return last.ranked;
    const all = rows.split('\0').flatMap(chunksOf);
    const asked = terms(task);
    const postings = new Map(asked.map((word) => [word, []]));
    for (const chunk of all) {
      chunk.score = 0;
      for (const word of chunk.words) {
        const hits = postings.get(word);
        if (hits?.at(-1)?.chunk === chunk) hits.at(-1).count++;
        else hits?.push({ chunk, count: 1 });
      }
    }
    const meanLength = all.reduce((sum, chunk) => sum + chunk.length, 0) / all.length;
    for (const hits of asked.map((word) => postings.get(word))) {
      const idf = Math.log(1 + (all.length - hits.length + 0.5) / (hits.length + 0.5));
      for (const { chunk, count } of hits) chunk.score += (idf * count) / (count + k1 * (1 - b + (b * chunk.length) / meanLength));
    }
    last = { task, rows, ranked: all.filter((chunk) => chunk.score > 0).sort((x, y) => y.score - x.score) };
    return last.ranked;
  };
  return (task, budget) => pack(rank(task), ceiling(budget));
}
