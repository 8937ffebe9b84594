//! The weights of the ranking. They were chosen on the task benchmark, so change them only with its figures in hand.

// The task's words

/// How soon repeating a word stops adding to it.
pub const SATURATION: f32 = 1.6;
/// Added to a word of the first line.
pub const TITLE: f32 = 3.0;
/// How much less a word counts for each fifty new words before it.
pub const LATE: f32 = 0.5;

// BM25, and what a term earns besides in each field

pub const K1: f32 = 1.2;
pub const B: f32 = 0.75;
/// Terms in a typical passage.
pub const AVERAGE: f32 = 120.0;
pub const NAME: f32 = 0.8;
pub const OWNER: f32 = 0.65;
pub const PATH: f32 = 0.6;
/// The share that a passage gets of its whole file's score, and of that of the file's best passage.
pub const FILE: f32 = 0.5;
pub const FILE_BEST: f32 = 0.1;
/// How much size counts against a file in the first, coarse pick.
pub const COARSE: f32 = 0.3;

// Factors

/// An exponent: more is changed in long functions than in short ones.
pub const SIZE: f32 = 0.03;
/// For a passage that is not a function.
pub const BETWEEN: f32 = 0.85;
/// For tests, examples and vendored code.
pub const ASIDE: f32 = 0.5;
/// For documents, data and type declarations.
pub const PROSE: f32 = 0.5;
/// Times the logarithm of PageRank.
pub const PRIOR: f32 = 0.03;
/// For each better passage in the same file.
pub const SAME_FILE: f32 = 0.97;

// Clues, as shares of the best score from words alone

pub const TARGET: f32 = 2.0;
pub const INSIDE_TARGET: f32 = 0.6;
pub const NEAR_TARGET: f32 = 0.25;
pub const MENTION: f32 = 0.15;
/// Factors on a mention: in the first line, for the members of a class, and again for those of its bases.
pub const TITLE_MENTION: f32 = 2.0;
pub const OWNER_MENTION: f32 = 0.4;
pub const BASE: f32 = 0.5;
pub const PATH_MENTION: f32 = 0.25;
pub const FRAME: f32 = 0.15;
pub const MESSAGE: f32 = 0.25;
pub const CALLEE: f32 = 0.08;
/// A factor on that, for the members of a class that is constructed.
pub const CALLEE_CLASS: f32 = 0.5;
pub const CALLER: f32 = 0.05;
