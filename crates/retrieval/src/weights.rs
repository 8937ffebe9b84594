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

/// The weights of `rerank`, fitted together as a softmax regression over each task's candidates.
pub mod closer {
    /// A score is this root of the odds, which keeps it on the scale of the first scores.
    pub const SOFTNESS: f32 = 3.5;

    // First scores: the passage's own (its logarithm), and the best in its file, in its folder and next to it

    pub const FIRST_SCORE: f32 = 0.85;
    pub const FILE_BEST: f32 = 2.7;
    pub const FOLDER_BEST: f32 = 1.05;
    pub const NEIGHBOUR: f32 = 0.8;
    /// Times the logarithm of the passage's rank within its file.
    pub const PLACE_IN_FILE: f32 = -0.66;
    /// Times the logarithm of `ASIDE` and `PROSE`, where they apply.
    pub const STANDING: f32 = 1.37;
    pub const USED_BY_LEADERS: f32 = 0.17;

    // What the text shares with the task

    pub const PHRASES: f32 = 1.15;
    pub const CODE_NAMES: f32 = 0.96;
    pub const QUOTED_LINES: f32 = 0.98;
    /// The share of the words of the symbol's name that the task has.
    pub const NAME_IN_TASK: f32 = 1.03;
    /// The weight of the task's terms that are in the path, in the text, and in either or the owner. Together they
    /// favour a passage whose place supplies the words that its text lacks.
    pub const PATH: f32 = 0.87;
    pub const TEXT: f32 = -1.78;
    pub const ANYWHERE: f32 = 2.76;

    // Times the logarithms of counts. Faults lie in logic, and less in prose or in what everything calls.

    pub const BRANCHES: f32 = 0.3;
    pub const CODE_LINES: f32 = 0.5;
    pub const WORDS: f32 = -0.52;
    pub const USERS: f32 = -0.24;
    /// For the part of a class that is outside its methods.
    pub const CLASS: f32 = -0.69;
}
