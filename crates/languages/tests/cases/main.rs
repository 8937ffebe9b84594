//! Runs `grammars/<lang>/cases/*.md` on an in-memory world. CONTRIBUTING.md describes the claims
//! that a case can make. `CASE=text` runs only the cases whose titles hold that text.

mod claims;
mod outcomes;
mod suite;
mod wiring;
mod world;

use claims::{Claim, Observed};
use wiring::Wired;
use world::MemoryWorld;

#[test]
fn every_claim_holds() {
    let wanted = std::env::var("CASE").unwrap_or_default();
    let mut failures = Vec::new();
    for case in suite::cases()
        .iter()
        .filter(|case| case.title.contains(&wanted))
    {
        let world = MemoryWorld::of(&case.files);
        let wired = Wired::of(&world);
        let mut claim_count = 0;
        for file in &world.files {
            let observed = Observed::in_file(&world, &wired, file);
            for (line, text) in (1..).zip(file.text.lines()) {
                for claim in Claim::all_in(text) {
                    claim_count += 1;
                    if let Err(failure) = observed.check(line, &claim) {
                        failures.push(format!(
                            "{}\n  {}:{line} {failure}",
                            case.title, file.unit.path
                        ));
                    }
                }
            }
        }
        assert!(claim_count > 0, "{} claims nothing", case.title);
    }
    assert!(
        failures.is_empty(),
        "{}\n{} failures",
        failures.join("\n"),
        failures.len()
    );
}
