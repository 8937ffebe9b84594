//! The weights of the first stage, which finds the candidates. They were tuned by hand, and the
//! model was fitted on what they find, so fit it again after changing one.

// The task's terms

/// How soon repeating a word stops adding to it.
pub const SATURATION: f32 = 1.6;
/// Added to a word of the first line.
pub const IN_TITLE: f32 = 3.0;
/// How much less a term counts for each [`LATENESS_TERMS`] distinct terms before it.
pub const LATENESS: f32 = 0.5;
pub const LATENESS_TERMS: f32 = 50.0;

// The shortlist of files

/// How much the logarithm of a file's size, in units of [`LARGE_FILE_BYTES`], counts against it.
pub const FILE_SIZE_PENALTY: f32 = 0.3;
pub const LARGE_FILE_BYTES: f32 = 20_000.0;

// BM25, and what a term earns besides in each field

pub const K1: f32 = 1.2;
pub const B: f32 = 0.75;
pub const AVERAGE_PASSAGE_TERMS: f32 = 120.0;
pub const AVERAGE_FILE_TERMS: f32 = 1800.0;
pub const IN_NAME: f32 = 0.8;
pub const IN_OWNER: f32 = 0.65;
pub const IN_PATH: f32 = 0.6;
/// The share that a passage gets of its whole file's score.
pub const WHOLE_FILE: f32 = 0.5;
/// The share that it gets of the score of the file's best passage.
pub const BEST_IN_FILE: f32 = 0.1;

// Factors on a passage's score

/// More is changed in long functions than in short ones, so a score is multiplied by this power of
/// the passage's length plus [`LENGTH_OFFSET`].
pub const LENGTH_EXPONENT: f32 = 0.03;
pub const LENGTH_OFFSET: f32 = 10.0;
pub const NOT_FUNCTION: f32 = 0.85;
/// For tests, examples and vendored code.
pub const NOT_PRODUCT: f32 = 0.5;
/// For documents, data and type declarations.
pub const NOT_CODE: f32 = 0.5;
/// How much the logarithm of its file's PageRank adds to a factor of 1.
pub const PAGE_RANK: f32 = 0.03;

// Boosts, as shares of the best score from words alone

/// For a function that the caller gave as a target.
pub const TARGET: f32 = 2.0;
/// For each passage of a class or a file that was given as one.
pub const INSIDE_TARGET: f32 = 0.6;
/// For a target's uses and callees.
pub const NEAR_TARGET: f32 = 0.25;
/// For a symbol that the task names.
pub const MENTION: f32 = 0.15;
/// A factor on that, for a name in the first line.
pub const TITLE_MENTION: f32 = 2.0;
/// A factor on that, for the members of a class.
pub const CLASS_MENTION: f32 = 0.4;
/// A further factor, for the members of its bases.
pub const BASE_MENTION: f32 = 0.5;
pub const PATH_MENTION: f32 = 0.25;
/// For the innermost frame of a stack trace. The others get less.
pub const FRAME: f32 = 0.15;
/// A factor on that, for a line, which may have moved since the report was written.
pub const FRAME_LINE: f32 = 0.7;
/// For the template of a quoted message.
pub const MESSAGE: f32 = 0.25;
/// For what one of the best passages calls.
pub const CALLEE: f32 = 0.08;
/// A factor on that, for the members of a class that is constructed.
pub const CONSTRUCTED_CLASS: f32 = 0.5;
/// For what calls one of the best passages.
pub const CALLER: f32 = 0.05;

// The second stage

/// A score is this root of the odds, which keeps it on the scale of the first stage's scores.
pub const TEMPERATURE: f32 = 3.5;
