//! pytest: a test runs the fixtures that it asks for, and the `autouse` ones in its scope.
//!
//! The evaluator finds the fixture of a name, since that also gives the parameter its type.

use sliver_resolve::{Rule, Scan};

pub const RULE: Rule = Rule {
    libraries: &["pytest", "pytest_asyncio"],
    read,
};

fn read(scan: &mut Scan) {
    for injection in scan.injections() {
        scan.runs(injection.place, injection.provider, "fixture");
    }
    for def in scan.definitions() {
        if def.get().is_test && def.get().kind.is_callable() {
            for fixture in scan.automatic_providers(def) {
                scan.runs(scan.place_of(def), fixture, "autouse");
            }
        }
    }
}
