//! Walks a tree, and turns the tags on its nodes into definitions and sites.

use rustc_hash::FxHashSet;
use sliver_model::{Attribute, Def, DefId, EdgeKind, Expr, ExprId, Facts, Kind, Space, UNKNOWN};

use super::query::{Callee, Details, NodeKey, Role, Tag, TagMap};
use crate::{Builder, Node, ScopeKind, Tree, Typing};

const VALUE_OR_TYPE: Space = Space::VALUE.or(Space::TYPE);

pub fn read<'t>(text: &'t str, tree: &'t Tree<'t>, tags: TagMap<'t>) -> Facts {
    let mut reader = Reader {
        out: Builder::new(text),
        defined_functions: defined_functions(&tags),
        prototypes: Vec::new(),
        tags,
    };
    reader.visit_children(tree.root());
    let mut out = reader.out;
    // Numbered last, a prototype leaves the plain id to a type of the same name.
    for prototype in reader.prototypes {
        out.number_namesake(prototype);
    }
    out.interface.exports = out.scope_as_record();
    out.problem = tree.problem.clone();
    out.finish()
}

fn defined_functions<'t>(tags: &TagMap<'t>) -> FxHashSet<&'t str> {
    let mut names = FxHashSet::default();
    for Tag { role, details, .. } in tags.values() {
        let is_function = *role == Role::Definition(Kind::Function) && details.owner.is_none();
        if is_function && !details.is_declaration {
            names.insert(details.name);
        }
    }
    names
}

struct Reader<'t> {
    out: Builder,
    tags: TagMap<'t>,
    /// The names of the functions whose bodies are in this file.
    defined_functions: FxHashSet<&'t str>,
    prototypes: Vec<DefId>,
}

impl<'t> Reader<'t> {
    fn visit_children(&mut self, node: Node<'t>) {
        for child in node.children() {
            self.visit(child);
        }
    }

    fn visit(&mut self, node: Node<'t>) {
        let Some(Tag { role, details, .. }) = self.tags.remove(&NodeKey::of(node)) else {
            return self.visit_children(node);
        };
        match role {
            Role::Definition(Kind::Function) if details.is_declaration => {
                return self.prototype(node, details);
            }
            Role::Definition(kind) => return self.definition(node, kind, details),
            Role::Call(callee) => self.call(node, callee, details.receiver),
            Role::Reference => {
                self.type_reference(node);
            }
            Role::Extends => self.supertype(node),
            Role::Import => self.import(node),
            Role::Local => self
                .out
                .variable(node.text(), UNKNOWN, node.start(), Typing::Fixed),
            Role::Attribute => self.attribute(node, details),
            Role::TestBlock => self.out.has_tests = true,
        }
        self.visit_children(node);
    }

    fn owner(&self) -> Option<&Def> {
        Some(self.out.interface.def(self.out.owner?))
    }

    fn definition(&mut self, node: Node<'t>, mut kind: Kind, details: Details<'t>) {
        let is_in_class = self.owner().is_some_and(|owner| owner.kind.is_class_like());
        if kind == Kind::Function && (is_in_class || details.owner.is_some()) {
            kind = Kind::Method;
        }
        let prefix = details.owner.map(|owner| owner.replace("::", "."));
        let (name, lines) = (details.name, node.lines());
        let def = self
            .out
            .define_at(prefix.as_deref(), name, kind, space_of(kind), lines);
        self.out.describe(def, node, body_of(node, kind, details));
        self.out.def(def).is_declaration = details.is_declaration;
        if details.is_test {
            self.mark_as_test(def);
        }
        if details.owner.is_none() && kind != Kind::Constructor {
            self.out.bind_def(def);
        }
        self.visit_inside(def, node, details.owner);
    }

    /// The declaration of a free function. It is a symbol only where it stands for a function of
    /// another file.
    fn prototype(&mut self, node: Node<'t>, details: Details<'t>) {
        let name = details.name;
        if self.owner().is_some_and(|owner| owner.kind != Kind::Module) {
            // Inside a function, `Lock guard(mutex);` has the same form, and declares a variable.
            return self.visit_children(node);
        }
        if self.defined_functions.contains(name) {
            self.word_reference(name, Space::VALUE, node);
            self.out.enter(ScopeKind::Hoisted);
            self.visit_children(node);
            return self.out.leave();
        }
        let def =
            self.out
                .define_unnumbered(None, name, Kind::Function, Space::VALUE, node.lines());
        self.out.describe(def, node, None);
        self.out.def(def).is_declaration = true;
        self.out.bind_def(def);
        self.prototypes.push(def);
        self.visit_inside(def, node, None);
    }

    /// `written_owner` is the class of a method that is defined away from it.
    fn visit_inside(&mut self, def: DefId, node: Node<'t>, written_owner: Option<&'t str>) {
        let outer = self.out.own(def);
        let kind = self.out.interface.def(def).kind;
        if kind == Kind::Module {
            // A namespace can be opened again in any file, so what it holds counts as top-level.
            self.visit_children(node);
        } else {
            self.out.enter(ScopeKind::Hoisted);
            if let Some(owner) = written_owner {
                let name = owner.rsplit("::").next().unwrap_or(owner);
                let class = self.word_reference(name, Space::TYPE, node);
                self.open_members(class);
            } else if kind.is_class_like() {
                let class = self.out.shared(Expr::Def(def));
                self.open_members(class);
            }
            self.visit_children(node);
            self.out.leave();
        }
        self.out.owner = outer;
    }

    /// Lets bare names reach the members of a class, and those that it inherits.
    fn open_members(&mut self, class: ExprId) {
        let instance = self.out.instance(class);
        self.out.open(instance);
    }

    /// The class that holds a test is a group of tests.
    fn mark_as_test(&mut self, def: DefId) {
        self.out.def(def).is_test = true;
        if let Some(parent) = self.out.def(def).parent
            && self.out.def(parent).kind.is_class_like()
        {
            self.out.def(parent).is_test = true;
        }
    }

    fn attribute(&mut self, name: Node<'t>, details: Details<'t>) {
        let target = self.type_reference(name);
        let Some(def) = self.out.owner else {
            return;
        };
        // One that follows the definition's name belongs to a parameter or to a statement.
        if name.start() > self.out.def(def).name_span.start {
            return;
        }
        self.out.def(def).attributes.push(Attribute {
            name: name.text().into(),
            target,
            args: Vec::new(),
        });
        if details.is_test {
            self.mark_as_test(def);
        }
    }

    fn call(&mut self, name: Node<'t>, callee: Callee, receiver: Option<&'t str>) {
        let callee = match callee {
            Callee::InScope => self.out.name(name, Space::VALUE),
            Callee::Function => self.out.top_level_name(name),
            Callee::Type => self.out.name(name, Space::TYPE),
            Callee::FunctionOrType => self.function_or_type(name),
            Callee::Member => {
                let receiver = match receiver {
                    Some(receiver) => self.word_reference(receiver, VALUE_OR_TYPE, name),
                    None => UNKNOWN,
                };
                self.out.member(receiver, name.text(), VALUE_OR_TYPE)
            }
        };
        // The arguments are not read, so the call must fit any number of parameters.
        let any_arguments = self.out.shared(Expr::Spread(UNKNOWN));
        let call = self.out.add(Expr::Call {
            callee,
            args: vec![any_arguments],
            type_args: Vec::new(),
        });
        self.out.site(EdgeKind::Calls, call, name.span());
    }

    fn function_or_type(&mut self, name: Node<'t>) -> ExprId {
        let function = self.out.name(name, Space::VALUE);
        if self.out.bound(name.text(), Space::VALUE).is_some() {
            return function;
        }
        let class = self.out.name(name, Space::TYPE);
        self.out.add(Expr::FirstFound(vec![function, class]))
    }

    fn type_reference(&mut self, name: Node<'t>) -> ExprId {
        let named = self.out.name(name, Space::TYPE);
        self.out.reference(named, name)
    }

    /// Looks up a name from the details of the tag on `node`. A single word also becomes a site.
    fn word_reference(&mut self, word: &'t str, space: Space, node: Node<'t>) -> ExprId {
        let named = self.out.name_at(word, space, node.start());
        if word.chars().all(|c| c.is_alphanumeric() || c == '_')
            && let Some(span) = self.out.span_of(word)
        {
            self.out.site(EdgeKind::References, named, span);
        }
        named
    }

    fn supertype(&mut self, name: Node<'t>) {
        let mark = self.out.mark();
        let named = self.type_reference(name);
        if let Some(class) = self.out.owner {
            let supertype = self.out.instance(named);
            self.out.inherit(class, EdgeKind::Extends, supertype, mark);
        }
    }

    fn import(&mut self, path: Node<'t>) {
        let specifier = path.unquoted();
        let module = self.out.import(specifier);
        let span = self.out.span_of(specifier).unwrap_or(path.span());
        self.out.site(EdgeKind::Imports, module, span);
        self.out.open(module);
    }
}

/// Types are kept apart from values, so that a call never goes to a struct of the same name.
fn space_of(kind: Kind) -> Space {
    if kind.is_callable() {
        Space::VALUE
    } else if kind.is_class_like() || kind == Kind::Type {
        Space::TYPE
    } else {
        Space::ANY
    }
}

/// The node at which a definition's signature ends.
fn body_of<'t>(node: Node<'t>, kind: Kind, details: Details) -> Option<Node<'t>> {
    if let Some(start) = details.body_start
        && let Some(body) = node.descendants().find(|inner| inner.start() == start)
    {
        return Some(body);
    }
    match node.field("body") {
        None if !kind.is_callable() => node.children().find(|child| child.line() > node.line()),
        body => body,
    }
}
