//! The questions that the evaluator asks of a language. Each default is the plainest answer.

use sliver_model::{Def, EdgeKind, Interface, Name, Purpose, Space};

use crate::{DefRef, ExprRef, Library, Module, Package, Probe, ProvidedName, Rule, Unit};

pub trait Semantics: Sync {
    // The language's own library

    /// The shapes of the standard containers, declared in the language itself.
    fn prelude(&self) -> &Unit;

    /// The prelude's type for a sequence, which a tuple also is.
    fn sequence_type(&self) -> Option<&'static str> {
        None
    }

    /// The prelude's type whose members every value has.
    fn root_type(&self) -> Option<&'static str> {
        None
    }

    /// Whether the prelude declares the members of a module, given by its first segment.
    fn prelude_declares(&self, _module: &str) -> bool {
        false
    }

    /// Whether a module, given by its first segment, comes with the language.
    fn is_standard_module(&self, _module: &str) -> bool {
        false
    }

    /// Whether a name that no scope binds is known to be the language's own.
    fn is_builtin(&self, _name: &str) -> bool {
        false
    }

    /// The libraries that we have declarations for.
    fn libraries(&self) -> &'static [&'static Library] {
        &[]
    }

    fn library_members(&self) -> LibraryMembers {
        LibraryMembers::Dynamic
    }

    // Modules

    /// The set of files whose top-level names a file shares.
    fn package_of(&self, _unit: &Unit) -> Option<Package> {
        None
    }

    /// The names that other files can find in this one without importing it by its path.
    fn provided_names(&self, _unit: &Unit) -> Vec<ProvidedName> {
        Vec::new()
    }

    /// Whether a name that no scope binds is looked for in the file's [`Namespaces`](sliver_model::Namespaces).
    fn has_namespaces(&self) -> bool {
        false
    }

    /// Whether a star import or export carries this name out of a file.
    fn star_takes(&self, _source: &Interface, _name: &str) -> bool {
        true
    }

    /// The folder whose files and folders count as members of the module in this file.
    fn submodule_folder<'a>(&self, _path: &'a str) -> Option<&'a str> {
        None
    }

    fn find_submodule(&self, _probe: &mut Probe, _folder: &str, _name: &str) -> Module {
        Module::Missing
    }

    /// Whether an import of a package depends on this file of it.
    fn is_imported_with_package(&self, _path: &str) -> bool {
        true
    }

    /// Whether files include each other's text, and a linker joins declarations to definitions.
    fn links_names(&self) -> bool {
        false
    }

    /// Where names are linked, whether a file is there to be included.
    fn is_header(&self, _path: &str) -> bool {
        false
    }

    /// Whether a file can declare global names, and add members to a library's types.
    fn has_ambient_declarations(&self) -> bool {
        false
    }

    /// What a name that no scope binds is known to be, where there are ambient declarations.
    fn global_name(&self, _name: &str) -> Option<GlobalName> {
        None
    }

    /// The name of the type of one of the language's global values. Any other name stays as it is.
    fn type_of_global<'a>(&self, name: &'a str) -> &'a str {
        name
    }

    // Members

    fn special_member(&self, _name: &str) -> Option<SpecialMember> {
        None
    }

    /// The value that rules see in place of an expression which only wraps it, as a promise does.
    fn wrapped_value<'w>(&self, _wrapper: ExprRef<'w>) -> Option<ExprRef<'w>> {
        None
    }

    /// The other declarations that make one thing with this one.
    fn merged_declarations<'w>(&self, _def: DefRef<'w>) -> Vec<DefRef<'w>> {
        Vec::new()
    }

    /// Whether a function or a variable can be given members and instances, as a class can.
    fn any_value_holds_members(&self) -> bool {
        false
    }

    /// Whether `member`, written in `holder`, is found on that side of `owner`. The holder is the
    /// owner itself or a declaration that is merged with it.
    fn is_on_side(&self, _owner: &Def, _holder: &Def, _member: &Def, _side: Side) -> bool {
        true
    }

    /// Whether a type's members can be declared away from it, anywhere in its package.
    fn attaches_members(&self) -> bool {
        false
    }

    /// Whether a type of the prelude has whatever members its user gives it.
    fn is_dictionary(&self, _standard_type: &Def) -> bool {
        false
    }

    /// The method through which a value lends the members of another.
    fn deref_method(&self) -> Option<&'static str> {
        None
    }

    /// Whether a library's declarations can say what reading a field of one of its classes gives.
    fn has_descriptors(&self) -> bool {
        false
    }

    /// The files that declare the types of the source beside them, if the language has such.
    fn stub_files(&self) -> Option<crate::StubFiles> {
        None
    }

    fn conformance(&self) -> Conformance {
        Conformance::Declared
    }

    // Other languages of the same platform

    /// What the prelude calls a standard type that another language names.
    fn own_name_for<'a>(&self, foreign: &'a str) -> &'a str {
        foreign
    }

    /// The class by which another language reaches the top-level names of a file.
    fn file_class(&self, _unit: &Unit) -> Option<Name> {
        None
    }

    /// The method of another language that this use of a property stands for.
    fn accessor_name(&self, _property: &str, _purpose: Purpose) -> Option<Name> {
        None
    }

    // Types that any file may reopen

    /// Whether files list their types and members under a [`global_key`](crate::global_key).
    fn reopens_types(&self) -> bool {
        false
    }

    /// Whether what the file at `path` adds to types is there when the file at `user` runs.
    fn is_loaded_with(&self, _path: &str, _user: &str) -> bool {
        true
    }

    /// The paths of the types in which code at the top level of a file finds a name, as a template
    /// finds its helpers. A library goes by its bare name.
    fn top_level_owners(&self, _path: &str, _name: &str, _space: Space) -> Vec<String> {
        Vec::new()
    }

    /// The method that answers the calls of all methods that a class lacks.
    fn catch_all_method(&self) -> Option<&'static str> {
        None
    }

    // Frameworks

    fn rules(&self) -> &'static [Rule] {
        &[]
    }

    // Calls

    /// Whether a method that is called on its class is passed the receiver as its first argument.
    fn takes_receiver_on_class(&self, _method: &Def) -> bool {
        false
    }

    /// The name of the module whose providers serve its folder and those below. Gives `None` if
    /// nothing is injected into this definition.
    fn shared_provider_module(&self, _asker: DefRef) -> Option<&'static str> {
        None
    }

    fn method_choice(&self) -> MethodChoice {
        MethodChoice::Nearest
    }

    /// Whether overloads are chosen by named, optional and type arguments, and by conversions.
    fn checks_applicability(&self) -> bool {
        false
    }

    /// Whether a plain call can make an instance, so that a library's capitalised name is a class.
    fn constructs_without_new(&self) -> bool {
        true
    }

    /// Whether an argument must have the very type of its parameter, down to the type arguments.
    /// Attachments with members of one name are then told apart by those types.
    fn has_exact_types(&self) -> bool {
        false
    }

    /// Whether an argument is converted to a parameter's type by that type's constructors.
    fn converts_arguments(&self) -> bool {
        false
    }

    /// Whether a function can stand for an instance of this type, as its one abstract method.
    fn takes_function(&self, _declared: &Def) -> bool {
        false
    }

    /// The method that lets an object be called, where names are found by a search.
    fn call_operator(&self) -> Option<&'static str> {
        None
    }

    /// The edge to a function that is called through a variable that holds it.
    fn edge_for_call_of_variable(&self) -> EdgeKind {
        EdgeKind::Calls
    }

    /// The edge that calling a type makes. A conversion runs none of the type's code.
    fn edge_for_call_of_type(&self) -> EdgeKind {
        EdgeKind::Calls
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum GlobalName {
    /// The object that has the global names as its members, or the type of that.
    GlobalObject,
    /// A library that its tools make available without an import.
    Module(&'static str),
    /// Likewise, that library's export of this name.
    ExportOf(&'static str),
}

/// A member name that the language itself gives a meaning.
#[derive(Clone, Copy, PartialEq)]
pub enum SpecialMember {
    /// Of a class: what its instances have.
    Prototype,
    /// Of an instance: its class.
    Class,
    /// Of a module: what an import without a name takes.
    DefaultExport,
    /// Of any function.
    OfEveryFunction,
}

/// Where a member is looked for: on a class itself, or on its instances.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Static,
    Instance,
}

/// What tells apart the methods of one name in a type and its supertypes.
#[derive(Clone, Copy, PartialEq)]
pub enum MethodChoice {
    Nearest,
    ByArguments,
}

/// How a type comes to implement an interface.
#[derive(Clone, Copy, PartialEq)]
pub enum Conformance {
    Declared,
    /// By having all of its methods.
    ByMethods,
}

/// How far a member of something from a library is sure to be that library's.
#[derive(Clone, Copy, PartialEq)]
pub enum LibraryMembers {
    /// A type has the members that it declares, and no others.
    Declared,
    /// A wrapper may lend the members of its type argument, and the repository's interfaces may
    /// add methods to any type.
    Extensible,
    /// Any object may be given members, or stand in for another.
    Dynamic,
}
