//! The views that actions and other views render.

use sliver_model::{Kind, SymbolId, paths, wiring::Place};
use sliver_resolve::{CallSite, Rule, Scan};

use super::{LIBRARIES, below_app};
use crate::ruby::inflection::{plural, singular};

pub const RULE: Rule = Rule {
    libraries: LIBRARIES,
    read,
};

/// What may follow the name of a view.
const ENDINGS: &[&str] = &[
    "html.erb",
    "html.haml",
    "html.slim",
    "text.erb",
    "turbo_stream.erb",
    "js.erb",
    "json.jbuilder",
    "json.erb",
    "rss.builder",
    "rss.erb",
    "atom.builder",
    "xml.builder",
    "xml.erb",
    "erb",
];

/// Where the views of a file's own controller are.
struct Views {
    root: String,
    /// From the root.
    folder: String,
    /// Whether the file is a view or a helper, in which a plain name is a partial's.
    renders_partials: bool,
}

fn read(scan: &mut Scan) {
    let Some(views) = Views::of(&scan.unit().path) else {
        return;
    };
    for call in scan.calls_named(&["render", "render_to_string", "partial!", "layout"]) {
        for name in views.named_by(scan, call) {
            views.link(scan, call.place, &name);
        }
    }
    if views.renders_partials {
        return;
    }
    for action in scan.definitions() {
        if action.get().kind == Kind::Method && !action.get().is_static {
            views.link(scan, scan.place_of(action), &action.get().name);
        }
    }
}

impl Views {
    fn of(path: &str) -> Option<Self> {
        let kinds = ["views", "controllers", "mailers", "helpers", "components"];
        let mut places = kinds
            .iter()
            .filter_map(|&kind| Some((kind, below_app(path, kind)?)));
        let (kind, inside) = places.next()?;
        let app = paths::parent(path[..path.len() - inside.len()].trim_end_matches('/'));
        let name = inside.trim_end_matches(".rb");
        let folder = match kind {
            "controllers" => name.trim_end_matches("_controller"),
            "mailers" => name,
            "helpers" => name.trim_end_matches("_helper"),
            _ => paths::parent(inside),
        };
        Some(Self {
            root: paths::child(app, "views"),
            folder: folder.to_owned(),
            renders_partials: !matches!(kind, "controllers" | "mailers"),
        })
    }

    fn named_by<'w>(&self, scan: &mut Scan<'_, 'w>, call: CallSite<'w>) -> Vec<String> {
        let mut names = Vec::new();
        let mut text = |label| call.args.labelled(label).and_then(|name| scan.text(name));
        names.extend(text("partial").as_deref().map(partial));
        names.extend(text("template").or_else(|| text("action")));
        if let Some(layout) = text("layout") {
            names.push(if self.renders_partials {
                partial(&layout)
            } else {
                format!("layouts/{layout}")
            });
        }
        let Some(first) = call.args.at(0) else {
            return names;
        };
        match scan.text(first) {
            Some(name) if call.name == "layout" => names.push(format!("layouts/{name}")),
            Some(name) if self.renders_partials => names.push(partial(&name)),
            Some(name) => names.push(name),
            None => {
                // A record is rendered by the partial of its model.
                if let Some(model) = scan.class_of(first) {
                    let one = singular(paths::stem(&model.unit.path));
                    names.push(format!("{}/_{one}", plural(&one)));
                }
            }
        }
        names
    }

    fn link(&self, scan: &mut Scan, place: Place, name: &str) {
        let folders = if name.contains('/') {
            vec![""]
        } else {
            vec![self.folder.as_str(), "application"]
        };
        for folder in folders {
            let view = paths::child(folder, name.trim_start_matches('/'));
            let files = files_of(scan, &paths::child(&self.root, &view));
            for &file in &files {
                scan.runs(place, file, "view");
            }
            if !files.is_empty() {
                return;
            }
        }
    }
}

/// One for each format of a view.
fn files_of(scan: &mut Scan, view: &str) -> Vec<SymbolId> {
    let mut files = Vec::new();
    let whole_name = paths::file_name(view)
        .contains('.')
        .then(|| view.to_owned());
    let paths = ENDINGS.iter().map(|ending| format!("{view}.{ending}"));
    for path in paths.chain(whole_name) {
        files.extend(scan.file(&path).map(|unit| unit.symbol(None)));
    }
    files
}

fn partial(name: &str) -> String {
    let file = format!("_{}", paths::file_name(name));
    paths::child(paths::parent(name), &file)
}
