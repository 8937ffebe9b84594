//! The fields by which an ORM relates two models. A string may name the other model, and that model
//! gets a member that leads back.

use sliver_model::{AddedMember, DefId, Expr, ExprId, ModulePath, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, annotations::is_dotted_name};

/// The setting that names Django's model of users. The files that set it form a group of this name.
pub const USER_MODEL_SETTING: &str = "AUTH_USER_MODEL";

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    /// The other model has one of this.
    OneToOne,
    /// The other model has many of this.
    Many,
    /// SQLAlchemy's, which adds no member unless it is told to.
    Relationship,
}

impl Relation {
    /// Goes by the end of the name, since projects derive their own fields from these.
    fn of(callee: &str) -> Option<Self> {
        if callee.ends_with("OneToOneField") {
            Some(Self::OneToOne)
        } else if callee.ends_with("ForeignKey") || callee.ends_with("ManyToManyField") {
            Some(Self::Many)
        } else if callee.ends_with("relationship") {
            Some(Self::Relationship)
        } else {
            None
        }
    }
}

impl<'t> Extractor<'t> {
    /// Reads a call as a relation, if it is one and is the value of a field.
    pub(super) fn relation(&mut self, call: Node<'t>, args: &[ExprId]) {
        let Some(class) = self.declaring_class() else {
            return;
        };
        let Some(relation) = Relation::of(call.field_text("function")) else {
            return;
        };
        if !call.parent().is("assignment") {
            return;
        }
        let Some(target) = self.labelled_argument(args, "to").or(args.first().copied()) else {
            return;
        };
        self.type_as_model(target);
        if relation == Relation::Relationship {
            return;
        }
        let Some(name) = self.reverse_name(relation, class, args) else {
            return;
        };
        let model = self.out.shared(Expr::Def(class));
        let value = match relation {
            Relation::OneToOne => self.out.instance(model),
            _ => self.out.member(model, "objects", Space::ANY),
        };
        self.out.interface.added_members.push(AddedMember {
            name: name.into(),
            owner: target,
            value,
        });
    }

    /// Gives `None` where there is no way back, or where its name depends on a subclass.
    fn reverse_name(&self, relation: Relation, class: DefId, args: &[ExprId]) -> Option<String> {
        let Some(written) = self.labelled_argument(args, "related_name") else {
            let model = self.out.interface.def(class).name.to_lowercase();
            return match relation {
                Relation::OneToOne => Some(model.to_string()),
                _ => Some(format!("{model}_set")),
            };
        };
        match self.out.interface.expr(written) {
            Expr::Literal(name, _) if is_dotted_name(name) => Some(name.to_string()),
            _ => None,
        }
    }

    pub(super) fn labelled_argument(&self, args: &[ExprId], wanted: &str) -> Option<ExprId> {
        args.iter()
            .find_map(|&arg| match self.out.interface.expr(arg) {
                Expr::Labelled(label, value) if label == wanted => Some(*value),
                _ => None,
            })
    }

    /// Makes a string stand for the model that it names. Anything else is left as it is.
    pub(super) fn type_as_model(&mut self, string: ExprId) {
        if let Expr::Literal(text, _) = self.out.interface.expr(string).clone() {
            let model = self.model_named(&text);
            self.out.set(string, Expr::Literal(text, model));
        }
    }

    fn model_named(&mut self, text: &str) -> ExprId {
        if text == "self" {
            let Some(class) = self.frame.class else {
                return UNKNOWN;
            };
            let this = self.out.this(class);
            return self.out.add(Expr::ClassOf(this));
        }
        if let Some((app, name)) = text.split_once('.') {
            return self.member_of_module(ModulePath::Group(app.into()), name);
        }
        let in_file = self.member_of_module(ModulePath::Own, text);
        let in_app = self.member_of_module(ModulePath::OwnGroup, text);
        self.out.add(Expr::FirstFound(vec![in_file, in_app]))
    }

    /// `settings.AUTH_USER_MODEL`, given the attribute as it is written.
    pub(super) fn user_model_setting(&mut self, written: ExprId) -> ExprId {
        let settings = ModulePath::Group(USER_MODEL_SETTING.into());
        let set = self.member_of_module(settings, USER_MODEL_SETTING);
        self.out.add(Expr::FirstFound(vec![set, written]))
    }

    fn member_of_module(&mut self, path: ModulePath, name: &str) -> ExprId {
        let module = self.out.module(path);
        self.out.member(module, name, Space::ANY)
    }
}
