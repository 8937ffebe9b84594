//! Walks a tree, and turns the tags on its nodes into definitions and sites.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{
    Attribute, Def, DefId, EdgeKind, Expr, ExprId, Facts, Kind, Name, Space, UNKNOWN,
};

use super::{
    namesakes::{Called, unbind_overloads},
    query::{Callee, Details, NodeKey, Role, Tag, TagMap},
};
use crate::{Builder, Node, ScopeKind, Tree, Typing};

const VALUE_OR_TYPE: Space = Space::VALUE.or(Space::TYPE);

pub fn read<'t>(text: &'t str, tree: &'t Tree<'t>, tags: TagMap<'t>) -> Facts {
    let mut reader = Reader {
        out: Builder::new(text),
        defined_functions: defined_functions(&tags),
        declarations: Vec::new(),
        types: FxHashMap::default(),
        extended: None,
        this: UNKNOWN,
        calls: Vec::new(),
        private_imports: Vec::new(),
        tags,
    };
    reader.visit_children(tree.root());
    let mut out = reader.out;
    // Numbered last, a declaration leaves the plain id to what it announces.
    for declaration in reader.declarations {
        out.number_namesake(declaration);
    }
    unbind_overloads(&mut out, &reader.calls);
    let mut exports = out.scope_as_record();
    exports
        .spreads
        .retain(|module| !reader.private_imports.contains(module));
    exports
        .fields
        .retain(|field| !reader.private_imports.contains(&field.value));
    out.interface.exports = exports;
    out.problem = tree.problem.clone();
    out.finish()
}

fn defined_functions<'t>(tags: &TagMap<'t>) -> FxHashSet<&'t str> {
    let mut names = FxHashSet::default();
    for Tag { role, details, .. } in tags.values() {
        let is_function = *role == Role::Definition(Kind::Function);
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
    declarations: Vec<DefId>,
    /// The types so far, by their qualified names.
    types: FxHashMap<Name, DefId>,
    /// Directly inside an extension of a type from another file: that type's name.
    extended: Option<&'t str>,
    /// What `this` stands for.
    this: ExprId,
    calls: Vec<Called<'t>>,
    private_imports: Vec<ExprId>,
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
            Role::Extension => return self.extension(node, details.name),
            Role::Reference if self.is_owners_name(node) => {}
            Role::Reference => {
                self.type_reference(node);
            }
            Role::MemberReference => {
                let member = self.out.member(UNKNOWN, node.text(), VALUE_OR_TYPE);
                self.out.reference(member, node);
            }
            Role::Supertype(kind) => self.supertype(node, kind),
            Role::Import => {
                let module = self.import(node, details.name);
                self.private_imports.retain(|&private| private != module);
            }
            Role::PrivateImport => {
                let module = self.import(node, details.name);
                self.private_imports.push(module);
            }
            Role::TypeParameter => {
                self.out.type_param(node.text());
            }
            Role::Ignored => {}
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

    fn is_owners_name(&self, name: Node) -> bool {
        self.owner()
            .is_some_and(|owner| owner.name_span.start == name.start())
    }

    fn definition(&mut self, node: Node<'t>, mut kind: Kind, details: Details<'t>) {
        let is_in_class = self.owner().is_some_and(|owner| owner.kind.is_class_like());
        if kind == Kind::Function && (is_in_class || self.extended.is_some()) {
            kind = Kind::Method;
        }
        let space = if details.is_singleton {
            Space::VALUE
        } else {
            space_of(kind)
        };
        let is_only_name = node.first().is_none() && node.text() == details.name;
        let declaration = if is_only_name { node.parent() } else { node };
        let def = self.out.define_unnumbered(
            self.extended,
            details.name,
            kind,
            space,
            declaration.lines(),
        );
        if kind.is_class_like() {
            self.types.insert(self.out.def(def).qualified.clone(), def);
        }
        if details.is_declaration {
            self.out.def(def).is_declaration = true;
            self.declarations.push(def);
        } else {
            self.out.number_namesake(def);
        }
        let name_line = self.out.def(def).name_span.line;
        let body = body_of(declaration, kind, name_line, details);
        self.out.describe(def, declaration, body);
        if details.is_test {
            self.mark_as_test(def);
        }
        if kind == Kind::Constructor {
            // It may bear the name of its class, which it must not hide.
            self.out.def(def).is_member = false;
        } else {
            self.out.bind_def(def);
        }
        self.visit_inside(def, node);
    }

    /// The declaration of a free function. It is a symbol only where it stands for a function of
    /// another file.
    fn prototype(&mut self, node: Node<'t>, details: Details<'t>) {
        let name = details.name;
        if self.owner().is_some() {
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
        self.declarations.push(def);
        self.visit_inside(def, node);
    }

    fn visit_inside(&mut self, def: DefId, node: Node<'t>) {
        let outer = self.out.own(def);
        let (outer_this, outer_extended) = (self.this, self.extended.take());
        let kind = self.out.interface.def(def).kind;
        self.out.enter(ScopeKind::Hoisted);
        if kind.is_class_like() {
            let class = self.out.shared(Expr::Def(def));
            self.open_members(class);
        }
        self.visit_children(node);
        self.out.leave();
        self.out.owner = outer;
        (self.this, self.extended) = (outer_this, outer_extended);
    }

    /// Its members join their type if that stands above it. Otherwise they only bear its name.
    fn extension(&mut self, node: Node<'t>, name: &'t str) {
        if let Some(&extended) = self.types.get(name) {
            self.out.explain(name);
            return self.visit_inside(extended, node);
        }
        let members = self.out.reserve();
        let outer_this = std::mem::replace(&mut self.this, members);
        let outer_extended = self.extended.replace(name);
        self.out.enter(ScopeKind::Hoisted);
        self.visit_children(node);
        let record = self.out.scope_as_record();
        self.out.set(members, Expr::Record(record.into()));
        self.out.leave();
        (self.this, self.extended) = (outer_this, outer_extended);
    }

    /// Lets bare names reach the members of a class, and those that it inherits.
    fn open_members(&mut self, class: ExprId) {
        let instance = self.out.instance(class);
        self.out.open(instance);
        self.this = instance;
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
            Callee::OwnMember => self.out.member(self.this, name.text(), Space::VALUE),
            Callee::Member => {
                let receiver = match receiver {
                    Some(receiver) => self.word_reference(receiver, VALUE_OR_TYPE, name),
                    None => UNKNOWN,
                };
                self.out.member(receiver, name.text(), VALUE_OR_TYPE)
            }
        };
        // It may be shared with other sites, and this one may yet be taken back.
        let callee = self.out.add(Expr::FirstFound(vec![callee]));
        self.calls.push(Called {
            name: name.text(),
            callee,
        });
        self.out.site_of_word(EdgeKind::Calls, callee, name.text());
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

    fn supertype(&mut self, name: Node<'t>, kind: EdgeKind) {
        let mark = self.out.mark();
        let named = self.type_reference(name);
        if let Some(class) = self.out.owner {
            let supertype = self.out.instance(named);
            self.out.inherit(class, kind, supertype, mark);
        }
    }

    fn import(&mut self, path: Node<'t>, alias: &str) -> ExprId {
        let specifier = path.unquoted();
        let module = self.out.import(specifier);
        let span = self.out.span_of(specifier).unwrap_or(path.span());
        self.out.site(EdgeKind::Imports, module, span);
        if alias.is_empty() {
            self.out.open(module);
        } else {
            self.out.explain(alias);
            self.out.bind(alias, Space::ANY, module);
        }
        module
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
fn body_of<'t>(node: Node<'t>, kind: Kind, name_line: u32, details: Details) -> Option<Node<'t>> {
    if let Some(start) = details.body_start
        && let Some(body) = node.descendants().find(|inner| inner.start() == start)
    {
        return Some(body);
    }
    match node.field("body") {
        None if !kind.is_callable() => node.tokens().find(|token| token.line() > name_line),
        body => body,
    }
}
