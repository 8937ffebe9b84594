//! The PHP libraries that we have declarations for. Namespaces are written with dots.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use sliver_resolve::Library;

use crate::libraries::library;

pub const ELOQUENT: &str = "Illuminate.Database.Eloquent";
/// Laravel's helpers are global functions. This module stands for the package that defines them.
pub const HELPER_MODULE: &str = "Laravel";
/// Those that carry a type, that a rule reads, or that nearly every application calls.
const HELPERS: &str = "__ abort abort_if abort_unless app app_path asset auth back base_path \
    bcrypt blank broadcast cache collect config csrf_field csrf_token data_get database_path \
    dispatch dispatch_sync env event fake filled logger method_field now old optional public_path \
    redirect report request rescue resolve resource_path response route session storage_path tap \
    throw_if throw_unless to_route trans trans_choice url view";

pub static LIBRARIES: &[&Library] = &[
    library!(
        Php,
        "php/libraries/eloquent.txt",
        [
            ELOQUENT,
            "Illuminate.Contracts.Database.Eloquent",
            "Illuminate.Database.Eloquent.Factories",
            "Illuminate.Database.Eloquent.Relations",
            "Illuminate.Foundation.Auth",
        ]
    ),
    library!(
        Php,
        "php/libraries/collections.txt",
        [
            "Illuminate.Support",
            ELOQUENT,
            "Illuminate.Contracts.Pagination",
            "Illuminate.Pagination",
        ]
    ),
    library!(
        Php,
        "php/libraries/laravel.txt",
        [
            HELPER_MODULE,
            "Illuminate.Container",
            "Illuminate.Contracts.Container",
            "Illuminate.Contracts.Foundation",
            "Illuminate.Foundation",
            "Illuminate.Support",
            "Illuminate.Support.Facades",
        ]
    ),
    library!(
        Php,
        "php/libraries/laravel-testing.txt",
        ["Illuminate.Foundation.Testing"]
    ),
    library!(Php, "php/libraries/phpunit.txt", ["PHPUnit.Framework"]),
    library!(
        Php,
        "php/libraries/containers.txt",
        ["Psr.Container", "Symfony.Component.DependencyInjection"]
    ),
];

pub fn is_helper(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| HELPERS.split(' ').collect());
    NAMES.contains(name)
}
