//! Smart casts: where a test or a cast has shown a name to have a narrower type.

use std::ops::Range;

use rustc_hash::FxHashMap;
use sliver_model::{ExprId, Name, UNKNOWN};
use sliver_syntax::{Node, Truth};

use super::{Extractor, types::is_type};

/// Only a name or a short path of properties is cast.
const MAX_SUBJECT_BYTES: usize = 64;
/// How far into the operands of a condition tests are looked for.
const MAX_CONDITION_DEPTH: u32 = 8;

#[derive(Default)]
pub struct Casts {
    /// By the text of what is cast.
    by_subject: FxHashMap<Name, Vec<Cast>>,
    /// The type of each test that has been read, by the byte at which it ends.
    tested: FxHashMap<u32, ExprId>,
}

struct Cast {
    value: ExprId,
    bytes: Range<u32>,
    /// The variable that the subject starts with, since an inner one may have its name.
    variable: Option<ExprId>,
}

impl Extractor {
    /// The narrower type of an expression with this text at this byte.
    pub(super) fn cast_at(&mut self, subject: &str, at: u32) -> Option<ExprId> {
        if self.casts.by_subject.is_empty() || subject.len() > MAX_SUBJECT_BYTES {
            return None;
        }
        let variable = self.variable_in(subject);
        let casts = self.casts.by_subject.get_mut(subject)?;
        casts.retain(|cast| at < cast.bytes.end);
        let mut live = casts.iter().filter(|cast| cast.bytes.contains(&at));
        Some(live.rfind(|cast| cast.variable == variable)?.value)
    }

    fn variable_in(&self, subject: &str) -> Option<ExprId> {
        match subject.split(['.', '?', '!']).next()? {
            "this" => Some(self.receivers.this()).filter(|_| subject != "this"),
            first => self.local(first),
        }
    }

    pub(super) fn cast(&mut self, subject: &str, value: ExprId, bytes: Range<u32>) {
        if subject.len() > MAX_SUBJECT_BYTES || subject.contains('(') || !value.is_known() {
            return;
        }
        let variable = self.variable_in(subject);
        let casts = self.casts.by_subject.entry(subject.into()).or_default();
        casts.push(Cast {
            value,
            bytes,
            variable,
        });
    }

    /// Reads the type of `is Type`, and keeps it for the casts that follow from the test.
    pub(super) fn tested_type(&mut self, test: Node) -> ExprId {
        let value = self.type_in(test);
        self.casts.tested.insert(test.end(), value);
        value
    }

    /// Makes the casts that hold within `bytes`, given how a condition that has been read came out.
    pub(super) fn assume(&mut self, condition: Node, truth: Truth, bytes: Range<u32>) {
        self.assume_within(condition, truth, bytes, MAX_CONDITION_DEPTH);
    }

    fn assume_within(&mut self, condition: Node, truth: Truth, bytes: Range<u32>, depth: u32) {
        let operand_truth = match (condition.kind(), truth) {
            ("check_expression", _) => {
                if condition.children().any(is_type)
                    && is_of_type(condition, truth)
                    && let Some(subject) = condition.first()
                {
                    let value = self.casts.tested.get(&condition.end()).copied();
                    self.cast(subject.text(), value.unwrap_or(UNKNOWN), bytes);
                }
                return;
            }
            ("prefix_expression", _) if condition.has("!") => truth.negated(),
            ("parenthesized_expression", _)
            | ("conjunction_expression", Truth::Holds)
            | ("disjunction_expression", Truth::Fails) => truth,
            _ => return,
        };
        let Some(depth) = depth.checked_sub(1) else {
            return;
        };
        for operand in condition.children() {
            self.assume_within(operand, operand_truth, bytes.clone(), depth);
        }
    }
}

/// Whether this outcome of `is` or `!is` shows the subject to be of the type.
pub fn is_of_type(test: Node, truth: Truth) -> bool {
    test.has("!") == (truth == Truth::Fails)
}

/// The bytes from the end of a node to the end of its block.
pub fn rest_of_block(node: Node) -> Range<u32> {
    let mut block = node.parent();
    while !matches!(
        block.kind(),
        "statements" | "control_structure_body" | "function_body" | "class_body" | "root"
    ) {
        block = block.parent();
    }
    let is_code = !matches!(block.kind(), "class_body" | "root");
    node.end()..if is_code { block.end() } else { node.end() }
}
