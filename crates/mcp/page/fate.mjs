// Tells what has become of a symbol that was on show and is no longer in the index.

/** @import { Candidate, Whereabouts } from './views.d.mts' */

/**
 * @typedef {object} Sighting The symbol when it was last there.
 * @property {Candidate} symbol
 * @property {string[]} siblings The ids in its file at that time.
 *
 * @typedef {object} Fate
 * @property {string} text
 * @property {Candidate} [successor] What it surely is now.
 * @property {Candidate} [guess] What it may be now.
 */

/**
 * @param {string} id
 * @param {Whereabouts} now
 * @param {Sighting} [before] There is none if the link was dead when it was opened.
 * @returns {Fate}
 */
export function fateOf(id, { file, candidates }, before) {
  const name = before?.symbol.title ?? id;
  // What was there already is a namesake or a twin, and not the symbol under a new name.
  const fresh = candidates.filter((candidate) => !before?.siblings.includes(candidate.id));
  const twins = fresh.filter(({ shape, kind }) => shape === before?.symbol.shape && kind === before.symbol.kind);
  const renamed = twins.filter(({ path }) => path === file?.path);

  if (file?.problem) return { text: `${name} cannot be read for now: ${file.path} does not parse (${file.problem}). It comes back when that is mended.` };
  if (renamed.length === 1) return { text: `${name} was renamed to ${renamed[0].title}.`, successor: renamed[0] };
  if (twins.length === 1) return { text: `${name} has left ${before?.symbol.path}. The same code is in ${twins[0].path}:`, guess: twins[0] };
  if (!before) return { text: file ? `${name} is not in the index. This is its file.` : `${name} is not in the index.` };
  if (!file) return { text: `${before.symbol.path} was deleted, or is no longer indexed.` };
  const { kind, line, end_line } = before.symbol;
  const inItsPlace = fresh.filter((other) => other.path === file.path && other.kind === kind && other.line <= end_line && line <= other.end_line);
  if (inItsPlace.length === 1) return { text: `${name} is gone from ${file.path}, and may have been renamed. In its place is`, guess: inItsPlace[0] };
  return { text: `${name} was deleted from ${file.path}.` };
}
