//! The members that Lombok writes. None is a symbol: a call of an accessor is a use of its field.

use sliver_model::{DefId, Expr, ExprId, Kind, NOTHING, Record, Signature, Space, UNKNOWN};
use sliver_syntax::{Node, Typing};

use super::{Extractor, methods::required};

/// Each annotation that adds a `log` field, with the class of that field.
const LOGGERS: &[(&str, &str)] = &[
    ("Slf4j", "org.slf4j.Logger"),
    ("XSlf4j", "org.slf4j.ext.XLogger"),
    ("Log4j", "org.apache.log4j.Logger"),
    ("Log4j2", "org.apache.logging.log4j.Logger"),
    ("CommonsLog", "org.apache.commons.logging.Log"),
    ("JBossLog", "org.jboss.logging.Logger"),
    ("Log", "java.util.logging.Logger"),
];

/// Each annotation that can add a static factory, with the element that names it.
const FACTORIES: &[(&str, &str)] = &[
    ("AllArgsConstructor", "staticName"),
    ("NoArgsConstructor", "staticName"),
    ("RequiredArgsConstructor", "staticName"),
    ("Data", "staticConstructor"),
    ("Value", "staticConstructor"),
];

struct Class<'t> {
    def: DefId,
    node: Node<'t>,
    instance: ExprId,
    fields: Vec<Field<'t>>,
}

struct Field<'t> {
    def: DefId,
    name: &'t str,
    /// The whole declaration, with its modifiers.
    node: Node<'t>,
}

impl Field<'_> {
    fn is(&self, modifier: &str) -> bool {
        let modifiers = self.node.child("modifiers");
        modifiers.is_some_and(|all| all.has(modifier))
    }

    fn is_boolean(&self) -> bool {
        self.node.field_text("type") == "boolean"
    }

    /// `getRoom` for `get`. The `is` of a boolean's name is not repeated.
    fn accessor_name(&self, verb: &str) -> String {
        let noun = match self.name.strip_prefix("is") {
            Some(rest) if self.is_boolean() && rest.starts_with(char::is_uppercase) => rest,
            _ => self.name,
        };
        let mut letters = noun.chars();
        let first: String = letters
            .by_ref()
            .take(1)
            .flat_map(char::to_uppercase)
            .collect();
        format!("{verb}{first}{}", letters.as_str())
    }
}

impl Extractor {
    /// Whether a simple name, such as `Value`, means Lombok's in this file.
    pub(super) fn is_from_lombok(&self, name: &str) -> bool {
        let imports = &self.lombok_imports;
        imports.iter().any(|imported| imported == name)
            || imports.iter().any(|imported| imported == "*")
                && self.out.bound(name, Space::TYPE).is_none()
    }

    /// Binds `log` for the body of a class that has a logger.
    pub(super) fn declare_lombok_logger(&mut self, class: Node) {
        for (annotation, logger) in LOGGERS {
            if self.lombok(class, annotation).is_some()
                && let Some((package, name)) = logger.rsplit_once('.')
            {
                let package = self.out.import(package);
                let named = self.out.member(package, name, Space::TYPE);
                let logger = self.out.instance(named);
                self.out.variable("log", logger, 0, Typing::Fixed);
            }
        }
    }

    /// Gives a class whose body has been read the members that Lombok adds to it.
    pub(super) fn add_lombok_members(&mut self, def: DefId, node: Node) {
        let named = self.out.shared(Expr::Def(def));
        let type_params = self.out.interface.def(def).type_params.clone();
        let class = Class {
            def,
            node,
            instance: self.out.add(Expr::Type(named, type_params)),
            fields: self.fields_of(def, node),
        };
        let mut members = Record::default();
        for field in &class.fields {
            self.add_accessors(&mut members, &class, field);
        }
        self.add_builder(&mut members, &class);
        for (annotation, element) in FACTORIES {
            let annotation = self.lombok(node, annotation);
            if let Some(name) = setting(annotation, element) {
                let factory = self.taking_anything(class.instance);
                members.push(name, Space::METHOD, factory);
            }
        }
        if !members.fields.is_empty() {
            self.out.def(def).value = self.out.record(members);
        }
    }

    fn fields_of<'t>(&self, class: DefId, node: Node<'t>) -> Vec<Field<'t>> {
        let mut declarations: Vec<_> = node.items("parameters").chain(node.items("body")).collect();
        if let Some(of_enum) = declarations.pop_if(|last| last.is("enum_body_declarations")) {
            declarations.extend(of_enum.children());
        }
        let interface = &self.out.interface;
        let mut defs = interface.def_ids().skip(class.index()).filter(|&id| {
            interface.def(id).parent == Some(class) && interface.def(id).kind == Kind::Field
        });
        let mut fields = Vec::new();
        for node in declarations {
            let declarators = match node.kind() {
                "field_declaration" => node.fields("declarator").collect(),
                "formal_parameter" => vec![node],
                _ => Vec::new(),
            };
            for declarator in declarators {
                let name = declarator.field_text("name");
                if let Some(def) = defs.find(|&id| interface.def(id).name == name) {
                    fields.push(Field { def, name, node });
                }
            }
        }
        fields
    }

    fn add_accessors(&mut self, members: &mut Record, class: &Class, field: &Field) {
        let held = self.out.interface.def(field.def).value;
        let style = self.lombok(field.node, "Accessors");
        let style = style.or(self.lombok(class.node, "Accessors"));
        let is_fluent = setting(style, "fluent") == Some("true");
        let is_chained = setting(style, "chain").map_or(is_fluent, |chain| chain == "true");
        let name_for = |verb| {
            if is_fluent {
                field.name.to_owned()
            } else {
                field.accessor_name(verb)
            }
        };

        let mut getter = None;
        if self.asks_for(class, field, "Getter", &["Data", "Value"]) {
            getter = Some(self.out.function(Signature {
                returns: held,
                ..Signature::default()
            }));
        }
        let mut setter = None;
        if self.asks_for(class, field, "Setter", &["Data"]) && !field.is("final") {
            let returns = if is_chained { class.instance } else { NOTHING };
            setter = Some(self.taking(held, returns));
        }
        if is_fluent && let (Some(get), Some(set)) = (getter, setter) {
            getter = Some(self.fluent_pair(get, set));
            setter = None;
        }
        if let Some(getter) = getter {
            let verb = if field.is_boolean() { "is" } else { "get" };
            self.add_accessor(members, &name_for(verb), field, getter);
        }
        if let Some(setter) = setter {
            self.add_accessor(members, &name_for("set"), field, setter);
        }
        if self.asks_for(class, field, "With", &[]) {
            let wither = self.taking(held, class.instance);
            self.add_accessor(members, &field.accessor_name("with"), field, wither);
        }
    }

    /// A fluent getter and its setter are overloads of one name.
    fn fluent_pair(&mut self, getter: ExprId, setter: ExprId) -> ExprId {
        // In a set of overloads, a last signature with a body would be hidden from callers.
        if let Expr::Function(last) = &mut self.out.interface.exprs[setter.index()] {
            last.is_abstract = true;
        }
        self.out.add(Expr::Overloads(vec![getter, setter]))
    }

    /// Whether a field gets what `annotation` adds. Its own annotation outweighs those of its
    /// class, among which `shorthands` imply that one.
    fn asks_for(
        &self,
        class: &Class,
        field: &Field,
        annotation: &str,
        shorthands: &[&str],
    ) -> bool {
        let is_on = |found: Node| !found.field_text("arguments").contains("NONE");
        if let Some(own) = self.lombok(field.node, annotation) {
            return is_on(own);
        }
        if field.is("static") {
            return false;
        }
        match self.lombok(class.node, annotation) {
            Some(shared) => is_on(shared),
            None => shorthands
                .iter()
                .any(|shorthand| self.lombok(class.node, shorthand).is_some()),
        }
    }

    fn add_builder(&mut self, members: &mut Record, class: &Class) {
        let constructors = class.node.items("body");
        let mut places = constructors
            .filter(|member| member.kind().ends_with("constructor_declaration"))
            .chain([class.node]);
        let annotation = places.find_map(|place| {
            self.lombok(place, "Builder")
                .or(self.lombok(place, "SuperBuilder"))
        });
        if annotation.is_none() {
            return;
        }
        let builder = self.out.reserve();
        let step = self.taking_anything(builder);
        let mut steps = Record::default();
        for field in class.fields.iter().filter(|field| !field.is("static")) {
            let name = match setting(annotation, "setterPrefix") {
                Some(prefix) => field.accessor_name(prefix),
                None => field.name.to_owned(),
            };
            self.add_accessor(&mut steps, &name, field, step);
            if let Some(singular) = self.lombok(field.node, "Singular") {
                let written = singular.items("arguments").next().map(Node::unquoted);
                if let Some(one) = written.or(name.strip_suffix('s')) {
                    self.add_accessor(&mut steps, one, field, step);
                }
            }
        }
        let build = self.taking_anything(class.instance);
        let build_name = setting(annotation, "buildMethodName").unwrap_or("build");
        steps.push(build_name, Space::METHOD, build);
        steps.sort();
        self.out.set(builder, Expr::Record(Box::new(steps)));

        let start_name = setting(annotation, "builderMethodName").unwrap_or("builder");
        members.push(start_name, Space::METHOD, step);
        if setting(annotation, "toBuilder") == Some("true") {
            members.push("toBuilder", Space::METHOD, step);
        }
        let usual_name = format!("{}Builder", self.out.interface.def(class.def).name);
        let type_name = setting(annotation, "builderClassName").unwrap_or(&usual_name);
        members.push(type_name, Space::TYPE, builder);
    }

    fn add_accessor(&mut self, members: &mut Record, name: &str, field: &Field, function: ExprId) {
        let field = self.out.shared(Expr::Def(field.def));
        let accessor = self.out.add(Expr::Accessor { field, function });
        members.push(name, Space::METHOD, accessor);
    }

    fn taking(&mut self, value: ExprId, returns: ExprId) -> ExprId {
        self.out.function(Signature {
            params: vec![required("", value)],
            returns,
            ..Signature::default()
        })
    }

    fn taking_anything(&mut self, returns: ExprId) -> ExprId {
        self.out.function(Signature {
            params: vec![required("", UNKNOWN)],
            is_variadic: true,
            returns,
            ..Signature::default()
        })
    }

    /// Lombok's annotation of this simple name on a declaration.
    fn lombok<'t>(&self, declaration: Node<'t>, name: &str) -> Option<Node<'t>> {
        let mut annotations = declaration.child("modifiers")?.children();
        annotations.find(|annotation| {
            let written = annotation.field_text("name");
            match written.rsplit_once('.') {
                Some((package, simple)) => simple == name && package.starts_with("lombok"),
                None => written == name && self.is_from_lombok(name),
            }
        })
    }
}

/// The value that an annotation gives to one of its elements, without quotes.
fn setting<'t>(annotation: Option<Node<'t>>, element: &str) -> Option<&'t str> {
    let mut pairs = annotation?.items("arguments");
    let pair = pairs.find(|pair| pair.field_text("key") == element)?;
    Some(pair.field("value")?.unquoted())
}
