//! The actions of the REST framework's views, and what its own classes do for each.

use sliver_model::wiring::Effect;
use sliver_resolve::{DefRef, Scan, is_within};

use super::{
    models::{self, Write},
    views::members_as_effects,
};
use crate::python::frameworks::{class_views::Answer, library_names::last_name};

struct Action {
    name: &'static str,
    method: &'static str,
    /// The word for it in the names of mixins and generic views: `ListCreateAPIView`.
    word: &'static str,
    /// The view's methods that the framework's implementation calls.
    hooks: &'static [&'static str],
    /// The serializer's methods that it comes to call.
    serializer_hooks: &'static [&'static str],
    write: Option<Write>,
}

const UPDATE: Action = Action {
    name: "update",
    method: "put",
    word: "Update",
    hooks: &["get_object", "get_queryset", "update", "perform_update"],
    serializer_hooks: &["validate", "save", "update"],
    write: Some(Write::Save),
};
const ACTIONS: [Action; 6] = [
    Action {
        name: "list",
        method: "get",
        word: "List",
        hooks: &["get_queryset", "filter_queryset"],
        serializer_hooks: &[],
        write: None,
    },
    Action {
        name: "create",
        method: "post",
        word: "Create",
        hooks: &["perform_create"],
        serializer_hooks: &["validate", "save", "create"],
        write: Some(Write::Save),
    },
    Action {
        name: "retrieve",
        method: "get",
        word: "Retrieve",
        hooks: &["get_object", "get_queryset"],
        serializer_hooks: &[],
        write: None,
    },
    UPDATE,
    Action {
        name: "partial_update",
        method: "patch",
        ..UPDATE
    },
    Action {
        name: "destroy",
        method: "delete",
        word: "Destroy",
        hooks: &["get_object", "get_queryset", "perform_destroy"],
        serializer_hooks: &[],
        write: Some(Write::Delete),
    },
];

/// The action by which a generic view such as `ListCreateAPIView` answers a method.
pub fn generic_action(base: &str, method: &str) -> Option<&'static str> {
    if !base.ends_with("APIView") {
        return None;
    }
    let mut actions = ACTIONS.iter();
    let action = actions.find(|action| action.method == method && implements(base, action))?;
    Some(action.name)
}

/// Gives `None` if the class has no such action.
pub fn answer<'w>(
    scan: &mut Scan<'_, 'w>,
    class: DefRef<'w>,
    method: &str,
    action: &str,
) -> Option<Answer> {
    if scan.member(class, action).is_none() && inherited_action(scan, class, action).is_none() {
        return None;
    }
    let mut answer = Answer::by_member(scan, Some(method), class, action);
    answer.effects = effects(scan, class, action);
    Some(answer)
}

/// What the framework's own implementation of an action runs. An override is taken to do the same.
pub fn effects<'w>(scan: &mut Scan<'_, 'w>, class: DefRef<'w>, action: &str) -> Vec<Effect> {
    let Some(action) = inherited_action(scan, class, action) else {
        return Vec::new();
    };
    let mut effects = members_as_effects(scan, class, action.hooks, "view");
    let serializer = scan.member(class, "serializer_class");
    let serializer = serializer.and_then(|field| scan.class_of(field.value()));
    if let Some(serializer) = serializer {
        effects.extend(members_as_effects(
            scan,
            serializer,
            action.serializer_hooks,
            "serializer",
        ));
    }
    let model = model_of_view(scan, class).or_else(|| models::of_meta(scan, serializer?));
    if let (Some(model), Some(write)) = (model, action.write) {
        effects.extend(models::effects(scan, model, write));
    }
    effects
}

/// The `Site` of `queryset = Site.objects.all()`.
pub fn model_of_view<'w>(scan: &mut Scan<'_, 'w>, class: DefRef<'w>) -> Option<DefRef<'w>> {
    let queryset = scan.member(class, "queryset")?;
    models::at_start_of(scan, queryset.value())
}

fn inherited_action<'w>(
    scan: &mut Scan<'_, 'w>,
    class: DefRef<'w>,
    name: &str,
) -> Option<&'static Action> {
    let action = ACTIONS.iter().find(|action| action.name == name)?;
    let bases = scan.library_bases(class);
    bases
        .iter()
        .any(|base| implements(base, action))
        .then_some(action)
}

fn implements(base: &str, action: &Action) -> bool {
    if !is_within(base, "rest_framework") {
        return false;
    }
    match last_name(base) {
        "ModelViewSet" => true,
        "ReadOnlyModelViewSet" => action.write.is_none(),
        name => name.contains(action.word),
    }
}
