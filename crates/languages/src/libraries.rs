//! Embeds the declarations in `grammars/<language>/libraries/`.

/// A reference to a [`Library`](sliver_resolve::Library), given its language, its file under
/// `grammars/`, and the modules that offer its names.
macro_rules! library {
    ($language:ident, $file:literal, $modules:expr) => {{
        static LIBRARY: sliver_resolve::Library = sliver_resolve::Library::new(&$modules, || {
            let text = include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/../../grammars/",
                $file
            ));
            $crate::extract(sliver_model::Language::$language, text)
        });
        &LIBRARY
    }};
}

pub(crate) use library;

#[test]
fn every_library_parses() {
    for &language in sliver_model::Language::ALL {
        for library in crate::table::support(language).semantics.libraries() {
            assert_eq!((library.parse)().problem, None, "{:?}", library.modules);
        }
    }
}
