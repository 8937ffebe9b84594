//! Ruby, and its ERB templates.

mod conventions;
mod declarations;
pub mod extract;
mod frameworks;
mod inflection;
mod liveness;
mod modules;
mod semantics;

use crate::table::Support;

pub static SUPPORT: Support = Support {
    semantics: &Ruby,
    modules: &Ruby,
    conventions: &Ruby,
};

/// The owner of what every view can call.
const VIEW_HELPERS: &str = "$views";
/// The owner of what every example of RSpec can call.
const EXAMPLE_HELPERS: &str = "$examples";

/// What the test cases of minitest and Rails derive from, nearest first. Projects reopen these.
const TEST_BASES: &[&str] = &[
    "::Minitest::Spec",
    "::ActiveSupport::TestCase",
    "::Minitest::Test",
    "::Minitest::Assertions",
];

struct Ruby;

/// The member that holds what a method yields to its block at a position.
fn yielded(method: &str, position: usize) -> String {
    format!("{method}&{position}")
}
