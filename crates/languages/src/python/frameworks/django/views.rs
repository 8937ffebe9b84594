//! Which methods a Django view takes, and what answers each.

use sliver_model::{
    Expr,
    wiring::{Effect, Place},
};
use sliver_resolve::{CallSite, DefRef, ExprRef, Scan};

use super::rest_views;
use crate::python::frameworks::{
    class_views::{Answer, HTTP_METHODS, listed_methods},
    library_names::{last_name, library_paths},
};

/// No view is wrapped in more decorators than this.
const MAX_WRAPPERS: usize = 8;

/// The methods that Django's own classes answer.
const GENERIC_VIEWS: [(&[&str], &[&str]); 6] = [
    (
        &[
            "TemplateView",
            "ListView",
            "DetailView",
            "BaseListView",
            "BaseDetailView",
            "FilterView",
            "PasswordChangeDoneView",
            "PasswordResetDoneView",
            "PasswordResetCompleteView",
        ],
        &["get"],
    ),
    (
        &[
            "FormView",
            "CreateView",
            "UpdateView",
            "LoginView",
            "PasswordChangeView",
            "PasswordResetView",
            "PasswordResetConfirmView",
        ],
        &["get", "post", "put"],
    ),
    (&["DeleteView"], &["get", "post", "delete"]),
    (&["LogoutView", "ObtainAuthToken"], &["post"]),
    (
        &[
            "ArchiveIndexView",
            "YearArchiveView",
            "MonthArchiveView",
            "DayArchiveView",
            "DateDetailView",
        ],
        &["get"],
    ),
    (&["APIRootView"], &["get"]),
];
/// What those classes call for any method, and what for one that submits a form.
const HOOKS: [&str; 4] = [
    "get_queryset",
    "get_object",
    "get_context_data",
    "get_form_kwargs",
];
const FORM_HOOKS: [&str; 3] = ["form_valid", "form_invalid", "get_success_url"];

pub fn answers<'w>(scan: &mut Scan<'_, 'w>, mut view: ExprRef<'w>, place: Place) -> Vec<Answer> {
    for _ in 0..MAX_WRAPPERS {
        let Some(call) = CallSite::of(scan.origin(view), place) else {
            break;
        };
        if call.name == "as_view"
            && let Some(class) = call.receiver
        {
            return answers_of_class(scan, class, call.args.get(0, "actions"));
        }
        // An instance that is called, as a feed is.
        if let Some(class) = scan.class_of(call.callee) {
            return vec![Answer::by_member(scan, None, class, "__call__")];
        }
        match call.args.at(0) {
            Some(wrapped) if scan.text(wrapped).is_none() => view = wrapped,
            _ => return vec![Answer::by(None, scan.definition(call.callee))],
        }
    }
    let function = scan.definition(view);
    let methods = function.map(|function| methods_of_function(scan, function));
    match methods {
        Some(methods) if !methods.is_empty() => {
            let answer = |method: &String| Answer::by(Some(method), function);
            methods.iter().map(answer).collect()
        }
        _ => vec![Answer::by(None, function)],
    }
}

/// None, unless a decorator limits them.
fn methods_of_function<'w>(scan: &mut Scan<'_, 'w>, function: DefRef<'w>) -> Vec<String> {
    for decoration in scan.decorations_of(function) {
        match (decoration.name, decoration.args.all().next()) {
            ("api_view" | "require_http_methods", Some(list)) => return listed_methods(scan, list),
            ("api_view" | "require_GET" | "require_safe", None) => return vec!["get".to_owned()],
            ("require_POST", None) => return vec!["post".to_owned()],
            _ => {}
        }
    }
    Vec::new()
}

fn answers_of_class<'w>(
    scan: &mut Scan<'_, 'w>,
    view: ExprRef<'w>,
    actions: Option<ExprRef<'w>>,
) -> Vec<Answer> {
    let class = scan.class_of(view);
    let bases = library_paths(scan, view);
    let mut answers = Vec::new();
    if let (Some(class), Some(actions)) = (class, actions) {
        for (method, action) in mapping(scan, actions) {
            answers.extend(rest_views::answer(scan, class, &method, &action));
        }
        return answers;
    }
    for method in allowed_methods(scan, class) {
        let is_generic = bases.iter().any(|base| is_answered_by(base, method));
        let rest_action = bases
            .iter()
            .find_map(|base| rest_views::generic_action(base, method));
        let Some(class) = class else {
            if is_generic || rest_action.is_some() {
                answers.push(Answer::by(Some(method), None));
            }
            continue;
        };
        if scan.member(class, method).is_some() || is_generic {
            let mut answer = Answer::by_member(scan, Some(method), class, method);
            answer.effects = hooks(scan, class, method, is_generic);
            if let Some(action) = rest_action {
                answer
                    .effects
                    .extend(rest_views::effects(scan, class, action));
            }
            answers.push(answer);
        } else if let Some(action) = rest_action {
            answers.extend(rest_views::answer(scan, class, method, action));
        }
    }
    if answers.is_empty() {
        answers.push(match class {
            Some(class) => Answer::by_member(scan, None, class, "dispatch"),
            None => Answer::by(None, None),
        });
    }
    answers
}

/// All, unless the class has `http_method_names`.
pub fn allowed_methods<'w>(
    scan: &mut Scan<'_, 'w>,
    class: Option<DefRef<'w>>,
) -> Vec<&'static str> {
    let mut methods = HTTP_METHODS.to_vec();
    if let Some(names) = class.and_then(|class| scan.member(class, "http_method_names")) {
        let listed = listed_methods(scan, names.value());
        if !listed.is_empty() {
            methods.retain(|method| listed.iter().any(|name| name == method));
        }
    }
    methods
}

/// The pairs of `{"get": "list"}`.
pub fn mapping<'w>(scan: &mut Scan<'_, 'w>, table: ExprRef<'w>) -> Vec<(String, String)> {
    let mut pairs = Vec::new();
    for item in scan.items(table).unwrap_or_default() {
        if let Expr::Labelled(method, _) = item.get()
            && let Some(action) = scan.text(item)
        {
            pairs.push((method.as_str().to_lowercase(), action));
        }
    }
    pairs
}

fn is_answered_by(base: &str, method: &str) -> bool {
    GENERIC_VIEWS
        .iter()
        .any(|(classes, methods)| classes.contains(&last_name(base)) && methods.contains(&method))
}

fn hooks<'w>(
    scan: &mut Scan<'_, 'w>,
    class: DefRef<'w>,
    method: &str,
    is_generic: bool,
) -> Vec<Effect> {
    let mut names = vec!["setup", "dispatch"];
    if is_generic {
        names.extend(HOOKS);
        if method != "get" {
            names.extend(FORM_HOOKS);
        }
    }
    members_as_effects(scan, class, &names, "view")
}

/// Those of these members that the repository defines for a class.
pub fn members_as_effects<'w>(
    scan: &mut Scan<'_, 'w>,
    class: DefRef<'w>,
    names: &[&str],
    rule: &str,
) -> Vec<Effect> {
    let mut effects = Vec::new();
    for name in names {
        if let Some(member) = scan.member(class, name).and_then(DefRef::symbol) {
            effects.push(Effect::symbol(member, rule));
        }
    }
    effects
}
