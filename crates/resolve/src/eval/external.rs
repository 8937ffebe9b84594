//! Values from outside the repository, and how far their members are proven to be external too.
//!
//! `fs.open` is a library's own. `cache.get(key).open` need not be, since a library hands back what
//! it was given, and neither need `request.user.open`.

use std::rc::Rc;

use super::Value;
use crate::{LibraryMembers, Semantics, SpecialMember};

/// A chain of members can grow without end, so a longer path is dropped.
const MAX_PATH_BYTES: usize = 100;

#[derive(Clone)]
pub struct External {
    /// Its dotted path, while that is known.
    pub path: Option<Rc<str>>,
    nature: Nature,
}

#[derive(Clone, Copy, PartialEq)]
enum Nature {
    /// A module. Its members are external.
    Module,
    /// A class or one of its instances. Its members are external, but not what they hold.
    Class,
    /// A variable or a function. It is external itself, but may stand in for anything.
    Holder,
    /// It came out of a library, and may be one of the repository's own values.
    Unproven,
}

impl External {
    pub fn module(path: &str) -> Self {
        Self {
            path: Some(path.into()),
            nature: Nature::Module,
        }
    }

    /// A class that the repository is known not to declare.
    pub fn class(name: &str) -> Self {
        Self {
            path: Some(name.into()),
            nature: Nature::Class,
        }
    }

    /// A name that no scope binds.
    pub fn global(name: &str, semantics: &dyn Semantics) -> Self {
        let nature = if semantics.is_builtin(name) {
            Nature::Class
        } else {
            Nature::Unproven
        };
        Self {
            path: Some(name.into()),
            nature,
        }
    }

    /// A member of a standard type that the prelude leaves out.
    pub fn standard_member() -> Self {
        Self {
            path: None,
            nature: Nature::Holder,
        }
    }

    pub fn returned() -> Self {
        Self {
            path: None,
            nature: Nature::Unproven,
        }
    }

    /// What this function returns, when that is known to be of one of its library's types.
    pub fn own_result(&self) -> Self {
        match (self.top_module(), self.last_name()) {
            // Without the names between, a chain of calls does not outgrow the longest path.
            (Some(first), Some(last)) => Self::class(&format!("{first}.{last}")),
            _ => Self::returned(),
        }
    }

    /// The same, for something that a declaration shows to be the library's.
    pub fn proven(mut self) -> Self {
        if !self.is_proven() {
            self.nature = Nature::Holder;
        }
        self
    }

    pub fn is_proven(&self) -> bool {
        self.nature != Nature::Unproven
    }

    /// Whether it says too little of a value to rule out the repository's own types.
    pub fn may_be_anything(&self) -> bool {
        matches!(self.nature, Nature::Holder | Nature::Unproven)
    }

    /// Whether it is a type or an instance of one, going by how types are named.
    pub fn is_type(&self) -> bool {
        self.nature != Nature::Holder
            && self.last_name().is_some_and(|name| {
                is_named_like_class(name)
                    || self.nature == Nature::Class && self.starts_with_capital()
            })
    }

    /// The first segment of its path.
    pub fn top_module(&self) -> Option<&str> {
        self.path.as_deref()?.split(['.', '/']).next()
    }

    /// The last segment of its path.
    pub fn last_name(&self) -> Option<&str> {
        self.path.as_deref()?.rsplit('.').next()
    }

    pub fn is_standard(&self, semantics: &dyn Semantics) -> bool {
        self.top_module()
            .is_none_or(|top| semantics.is_standard_module(top) || semantics.is_builtin(top))
    }

    pub fn member(&self, name: &str, semantics: &dyn Semantics) -> Self {
        let Some(path) = &self.path else {
            return Self::returned();
        };
        if semantics.special_member(name) == Some(SpecialMember::DefaultExport) {
            return self.clone();
        }
        if path.len() + name.len() + 1 >= MAX_PATH_BYTES {
            return Self::returned();
        }
        let is_static = semantics.library_members() != LibraryMembers::Dynamic;
        let nature = match self.nature {
            Nature::Module if is_static || self.is_standard(semantics) => Nature::Module,
            // An imported name may be a module too, and only a module would hold a class.
            Nature::Module | Nature::Holder if is_named_like_class(name) => Nature::Class,
            Nature::Module | Nature::Class => Nature::Holder,
            Nature::Holder | Nature::Unproven => Nature::Unproven,
        };
        Self {
            path: Some(format!("{path}.{name}").into()),
            nature,
        }
    }

    /// An instance of this type, given these type arguments or constructor arguments.
    pub fn instance(&self, args: &[Value], semantics: &dyn Semantics) -> Self {
        let may_lend = semantics.library_members() != LibraryMembers::Declared;
        let nature = if !self.is_proven() || may_lend && args.iter().any(Value::involves_repository)
        {
            Nature::Unproven
        } else {
            Nature::Class
        };
        Self {
            path: self.path.clone(),
            nature,
        }
    }

    /// We cannot read a library, so a capital letter is all that tells its classes from its functions.
    pub fn starts_with_capital(&self) -> bool {
        self.last_name()
            .is_some_and(|name| name.starts_with(char::is_uppercase))
    }
}

fn is_named_like_class(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}
