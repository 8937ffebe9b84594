//! How names and members work in Ruby.

use std::sync::LazyLock;

use sliver_model::{Def, Space, paths};
use sliver_resolve::{Library, ProvidedName, Rule, Semantics, Side, Unit, global_key};

use super::{
    EXAMPLE_HELPERS, Ruby, TEST_BASES, VIEW_HELPERS, conventions::test_folder, declarations,
    frameworks, inflection::camelized,
};

const PRELUDE_TEXT: &str = include_str!("../../../../grammars/ruby/prelude.txt");
const ACTIVE_RECORD_TEXT: &str =
    include_str!("../../../../grammars/ruby/libraries/active_record.txt");

static ACTIVE_RECORD: Library =
    Library::new(&["ActiveRecord"], || declarations::read(ACTIVE_RECORD_TEXT));
static LIBRARIES: &[&Library] = &[&ACTIVE_RECORD];

/// The functions of `Kernel`, and the usual constants that the prelude does not declare.
const BUILTINS: &str = "\
    ARGV ArgumentError Array BasicObject Class Comparable Data Date Dir ENV Encoding Enumerable \
    Enumerator Errno Exception File FileUtils Float IO IOError Integer JSON Kernel KeyError Marshal \
    Math Module Mutex NameError NoMethodError NotImplementedError Pathname Proc Process Range Regexp \
    RuntimeError SecureRandom Set StandardError String StringIO Struct Tempfile Thread Time \
    TypeError URI __dir__ __method__ abort at_exit autoload binding block_given? caller catch exit \
    fail format lambda loop p pp print printf proc puts raise rand require require_relative sleep \
    sprintf system throw warn";
/// What RSpec and minitest give every example, of the names that an application may also have.
const TEST_WORDS: &str = "\
    after allow around assert be before build context create delete describe double eq expect get \
    have_attributes head include it let match patch post put receive refute response skip subject \
    visit";
/// Each file in these folders runs by itself.
const SCRIPT_FOLDERS: &[&str] = &["benchmarks", "bin", "examples", "script", "scripts"];

impl Semantics for Ruby {
    fn prelude(&self) -> &Unit {
        static PRELUDE: LazyLock<Unit> =
            LazyLock::new(|| Unit::prelude(&Ruby, declarations::read(PRELUDE_TEXT).interface));
        &PRELUDE
    }

    fn root_type(&self) -> Option<&'static str> {
        Some("Object")
    }

    fn is_builtin(&self, name: &str) -> bool {
        static SORTED: LazyLock<Vec<&str>> = LazyLock::new(|| BUILTINS.split(' ').collect());
        SORTED.binary_search(&name).is_ok()
    }

    fn libraries(&self) -> &'static [&'static Library] {
        LIBRARIES
    }

    fn provided_names(&self, unit: &Unit) -> Vec<ProvidedName> {
        global_key::provided_names(unit)
    }

    fn is_on_side(&self, _owner: &Def, _holder: &Def, member: &Def, side: Side) -> bool {
        member.is_static == (side == Side::Static)
    }

    /// A relation passes on to its model what it does not know.
    fn deref_method(&self) -> Option<&'static str> {
        Some("__model__")
    }

    fn reopens_types(&self) -> bool {
        true
    }

    fn is_loaded_with(&self, path: &str, user: &str) -> bool {
        if test_folder(path).is_some() {
            return test_folder(user).is_some();
        }
        let mut folders = paths::parent(path).split('/');
        let outermost = folders.find(|folder| {
            matches!(*folder, "lib" | "app" | "migrate") || SCRIPT_FOLDERS.contains(folder)
        });
        match outermost {
            Some("lib" | "app") | None => true,
            Some("migrate") => path == user,
            Some(scripts) => {
                test_folder(user).is_some() || user.split('/').any(|folder| folder == scripts)
            }
        }
    }

    fn top_level_owners(&self, path: &str, name: &str, space: Space) -> Vec<String> {
        let class = |name: &str| global_key::constant("", &camelized(name));
        let is_variable = space == Space::VALUE;
        if let Some(view) = frameworks::below_app(path, "views") {
            let folder = paths::parent(view);
            if !is_variable {
                let mut owners = vec![class(&format!("{folder}_helper")), VIEW_HELPERS.to_owned()];
                // A bare name in a partial is one of the variables that it is rendered with.
                if space.meets(Space::VALUE) && paths::file_name(view).starts_with('_') {
                    owners.push("ActionView".to_owned());
                }
                return owners;
            }
            let controller = class(&format!("{folder}_controller"));
            return vec![controller, class(folder), class("application_controller")];
        }
        if let Some(template) = frameworks::below_app(path, "components") {
            let component = paths::child(paths::parent(template), paths::stem(template));
            return vec![class(&component), class(paths::parent(template))];
        }
        let mut owners = Vec::new();
        if test_folder(path).is_some() && !is_variable {
            owners.push(EXAMPLE_HELPERS.to_owned());
            owners.extend(TEST_BASES.iter().map(|&base| base.to_owned()));
            if TEST_WORDS.split(' ').any(|word| word == name) {
                owners.push("RSpec".to_owned());
            }
        } else if frameworks::is_routes_file(path) && !is_variable {
            owners.push("ActionDispatch".to_owned());
        }
        owners
    }

    fn catch_all_method(&self) -> Option<&'static str> {
        Some("method_missing")
    }

    fn rules(&self) -> &'static [Rule] {
        frameworks::RULES
    }
}

#[test]
fn the_prelude_parses_and_the_builtins_are_sorted() {
    assert_eq!(declarations::read(PRELUDE_TEXT).problem, None);
    assert!(BUILTINS.split(' ').is_sorted());
}
