//! No site is lost: in every case, and in random damage to it, each has one outcome, and whatever
//! is not resolved can be found by its name.

use fastrand::Rng;
use sliver_model::{EdgeKind, Expr, Resolution, Site, words};
use sliver_resolve::Outcome;

use crate::{
    suite::{self, Files},
    world::{File, MemoryWorld},
};

const DAMAGED_COPIES_PER_CASE: usize = 3;

/// `SEED=n` tries other damage.
#[test]
fn every_site_is_resolved_proven_external_or_kept_by_name() {
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut rng = Rng::with_seed(seed);
    let mut failures = Vec::new();
    for case in suite::cases() {
        let mut files = case.files;
        for _ in 0..=DAMAGED_COPIES_PER_CASE {
            let world = MemoryWorld::of(&files);
            for file in &world.files {
                for lost in lost_sites(&world, file) {
                    failures.push(format!("seed {seed}, {}\n  {lost}", case.title));
                }
            }
            damage(&mut rng, &mut files);
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn after_a_fault_every_call_of_a_member_is_kept_by_name() {
    let text = "import { a } from './a';\nexport function run(job) { job.start(a()); }\n";
    let world = MemoryWorld::of(&Files::from([("main.ts".to_owned(), text.to_owned())]));
    let kept = sliver_resolve::unresolved_after_fault(&world.files[0].unit).unresolved;
    let calls = kept
        .iter()
        .filter(|site| site.kind == EdgeKind::Calls && site.is_unknown());
    let mut names: Vec<_> = calls.map(|site| site.name.as_str()).collect();
    names.sort_unstable();
    assert_eq!(names, ["a", "start"]);
}

/// Deletes a file, drops a line, or puts one of a file's words in place of another.
fn damage(rng: &mut Rng, files: &mut Files) {
    let Some(path) = rng.choice(files.keys()).cloned() else {
        return;
    };
    let text = files.remove(&path).unwrap();
    let words: Vec<_> = words::identifiers(&text).collect();
    let damaged = match rng.usize(..4) {
        0 => return,
        1 => text.replacen(
            rng.choice(text.lines().collect::<Vec<_>>()).unwrap_or(""),
            "",
            1,
        ),
        _ => text.replacen(
            rng.choice(&words).unwrap_or(&"a"),
            rng.choice(&words).unwrap_or(&"b"),
            1,
        ),
    };
    files.insert(path, damaged);
}

fn lost_sites(world: &MemoryWorld, file: &File) -> Vec<String> {
    let sites = &file.unit.bodies.sites;
    let outcomes = sliver_resolve::outcomes(world, &world.modules, &file.unit);
    let stored = sliver_resolve::resolve(world, &world.modules, &file.unit);
    assert_eq!(outcomes.len(), sites.len());
    let mut lost = Vec::new();
    for (site, outcome) in sites.iter().zip(&outcomes) {
        if !is_accounted_for(file, site, outcome, &stored) {
            let line = file
                .text
                .lines()
                .nth(site.span.line as usize - 1)
                .unwrap_or_default();
            lost.push(format!(
                "{}: {:?} is {outcome:?} in: {line}",
                file.unit.path,
                written(file, site)
            ));
        }
    }
    lost
}

fn is_accounted_for(file: &File, site: &Site, outcome: &Outcome, stored: &Resolution) -> bool {
    let member = member_name(file, site);
    let mut kept = stored
        .unresolved
        .iter()
        .filter(|kept| kept.line == site.span.line && kept.is_unknown());
    // Modules and links are found by their paths, and a default export by its module's name.
    let is_kept = matches!(site.kind, EdgeKind::Imports | EdgeKind::Documents)
        || kept.any(|kept| member.is_none_or(|name| name == kept.name || name == "default"));
    match outcome {
        Outcome::External { .. } => true,
        Outcome::Unknown(_) => is_kept,
        Outcome::Resolved {
            targets,
            is_complete,
        } => {
            let has_edges = targets.iter().all(|target| {
                let is_own = target.symbol == file.unit.symbol(site.from)
                    || target.symbol == file.unit.symbol(None);
                is_own
                    || stored
                        .edges
                        .iter()
                        .any(|edge| edge.line == site.span.line && edge.to == target.symbol)
            });
            // Only a variable or a module can be meant without a symbol, and a method is neither.
            let is_method_without_target =
                targets.is_empty() && site.kind == EdgeKind::Calls && member.is_some();
            has_edges && !is_method_without_target && (*is_complete || is_kept)
        }
    }
}

/// The `b` of a site that is written `a.b` or `a.b()`.
fn member_name<'f>(file: &'f File, site: &Site) -> Option<&'f str> {
    let named = match file.unit.expr(site.expr) {
        Expr::Call { callee, .. } | Expr::New { callee, .. } if site.kind == EdgeKind::Calls => {
            *callee
        }
        _ => site.expr,
    };
    match file.unit.expr(named) {
        Expr::Member(_, name, _) => Some(name),
        _ => None,
    }
}

fn written<'f>(file: &'f File, site: &Site) -> &'f str {
    &file.text[site.span.start as usize..site.span.end() as usize]
}
