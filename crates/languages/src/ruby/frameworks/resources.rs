//! The routes that `resources` and `resource` stand for.

use sliver_model::route_path;
use sliver_resolve::CallSite;

use super::{
    option_words,
    routes::{Route, Routes, Scope, in_module, joined},
};
use crate::ruby::inflection::{plural, singular};

/// An action, its method, and the place in the resource that it is at.
const ACTIONS: &[(&str, &str, &str)] = &[
    ("index", "get", "collection"),
    ("show", "get", "member"),
    ("create", "post", "collection"),
    ("new", "get", "new"),
    ("edit", "get", "member"),
    ("update", "patch", "member"),
    ("update", "put", "member"),
    ("destroy", "delete", "member"),
];

/// Which actions a resource has, and what two of them are called in its paths.
#[derive(Clone, Default)]
pub struct Actions {
    only: Option<Vec<String>>,
    except: Option<Vec<String>>,
    new_segment: Option<String>,
    edit_segment: Option<String>,
}

#[derive(Clone)]
pub struct Resource {
    collection: Place,
    member: Place,
    new: Place,
    /// Where other resources and plain routes go.
    nested: Place,
}

#[derive(Clone)]
struct Place {
    path: String,
    name: String,
}

impl Scope {
    /// The scope of a place in its resource. Outside a resource's own block nothing changes.
    pub fn on(&self, place: &str) -> Self {
        let Some(resource) = &self.resource else {
            return self.clone();
        };
        let Place { path, name } = match place {
            "collection" => &resource.collection,
            "member" => &resource.member,
            "new" => &resource.new,
            _ => &resource.nested,
        };
        Self {
            path: path.clone(),
            name: name.clone(),
            resource: None,
            names_action_first: place != "nested",
            ..self.clone()
        }
    }
}

impl<'w> Routes<'_, '_, 'w> {
    pub fn resources(&mut self, call: CallSite<'w>, outer: &Scope) {
        for argument in call.args.positional() {
            let name = self.scan.template(argument);
            let mut scope = outer.on("nested");
            scope.actions = self.chosen_actions(call, &outer.actions);
            let scope = self.resource_scope(call, &name, scope);
            // A resource's own `only` and `except` do not hold for those inside it.
            let mut inner = scope.clone();
            inner.actions.only.clone_from(&outer.actions.only);
            inner.actions.except.clone_from(&outer.actions.except);
            self.block(call, &inner);
            let concerns = option_words(self.scan, call.args, "concerns");
            self.use_concerns(concerns.unwrap_or_default(), &inner);
            self.actions(call, &scope);
        }
    }

    /// What a call's options make of the choice of the blocks around it.
    pub fn chosen_actions(&mut self, call: CallSite<'w>, outer: &Actions) -> Actions {
        let mut actions = outer.clone();
        let only = option_words(self.scan, call.args, "only");
        let except = option_words(self.scan, call.args, "except");
        if only.is_some() || except.is_some() {
            (actions.only, actions.except) = (only, except);
        }
        actions.new_segment = self.path_name(call, "new").or(actions.new_segment);
        actions.edit_segment = self.path_name(call, "edit").or(actions.edit_segment);
        actions
    }

    fn path_name(&mut self, call: CallSite<'w>, action: &str) -> Option<String> {
        let given = self.scan.field(call.args.labelled("path_names")?, action)?;
        Some(self.scan.template(given))
    }

    fn resource_scope(&mut self, call: CallSite<'w>, name: &str, mut scope: Scope) -> Scope {
        let has_many = call.name == "resources";
        let segment = self.option(call, "path").unwrap_or(name.to_owned());
        let many = self.option(call, "as").unwrap_or(name.to_owned());
        let one = if has_many {
            singular(&many)
        } else {
            many.clone()
        };
        let param = self.option(call, "param").unwrap_or("id".to_owned());
        scope.is_shallow |= call.args.labelled("shallow").is_some();

        let path = route_path::join(&scope.path, &segment);
        let new_segment = scope.actions.new_segment.as_deref().unwrap_or("new");
        let new = Place {
            path: format!("{path}/{new_segment}"),
            name: format!("new_{}", joined(&scope.name, "_", &one)),
        };
        let index = if has_many && one == many {
            "_index"
        } else {
            ""
        };
        let collection = Place {
            path,
            name: joined(&scope.name, "_", &many) + index,
        };
        let mut member = collection.clone();
        let mut nested = collection.clone();
        if has_many {
            let (path, prefix) = if scope.is_shallow {
                (&scope.shallow_path, &scope.shallow_name)
            } else {
                (&scope.path, &scope.name)
            };
            let path = route_path::join(path, &segment);
            member.path = format!("{path}/:{param}");
            member.name = joined(prefix, "_", &one);
            nested.path = format!("{path}/:{one}_{param}");
            nested.name.clone_from(&member.name);
        }

        let module = self.option(call, "module").unwrap_or_default();
        let own = if has_many {
            name.to_owned()
        } else {
            plural(name)
        };
        Scope {
            module: joined(&scope.module, "/", &module),
            controller: self.option(call, "controller").or(Some(own)),
            resource: Some(Box::new(Resource {
                collection,
                member,
                new,
                nested,
            })),
            ..scope
        }
    }

    fn actions(&mut self, call: CallSite<'w>, scope: &Scope) {
        let Actions {
            only,
            except,
            edit_segment,
            ..
        } = &scope.actions;
        let controller = in_module(
            &scope.module,
            scope.controller.as_deref().unwrap_or_default(),
        );
        for &(action, method, place) in ACTIONS {
            let lists_it = |names: &Vec<String>| names.iter().any(|name| name == action);
            let is_left_out =
                !only.as_ref().is_none_or(lists_it) || except.as_ref().is_some_and(lists_it);
            if is_left_out || action == "index" && call.name == "resource" {
                continue;
            }
            let Scope {
                mut path, mut name, ..
            } = scope.on(place);
            if action == "edit" {
                path = format!("{path}/{}", edit_segment.as_deref().unwrap_or("edit"));
                name.insert_str(0, "edit_");
            }
            self.add(Route {
                line: call.place.line,
                method: Some(method),
                path,
                name: Some(name),
                action: Some(format!("{controller}#{action}")),
            });
        }
    }
}
