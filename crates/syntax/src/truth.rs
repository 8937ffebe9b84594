//! How a condition came out, for the extractors that narrow a variable's type by it.

#[derive(Clone, Copy, PartialEq)]
pub enum Truth {
    Holds,
    Fails,
}

impl Truth {
    pub fn negated(self) -> Self {
        match self {
            Self::Holds => Self::Fails,
            Self::Fails => Self::Holds,
        }
    }
}
