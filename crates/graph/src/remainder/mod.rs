//! What is left of a symbol's name once its sure uses are taken out: the sites that may mean it,
//! those that cannot, the mentions in text, and what the index cannot see at all.

mod caveats;
mod lookalikes;
mod mentions;
mod possible;
mod receivers;
mod sieve;
mod subject;
mod vicinity;

pub use caveats::Caveat;
use possible::Possible;
pub use sieve::LeftOut;
use sliver_model::{Kind, Result, Symbol};
use sliver_store::Mentions;
pub(crate) use subject::Subject;

use crate::{Graph, UseSite, Users};

#[derive(Default)]
pub struct Remainder {
    /// The sites that may mean the symbol, with the likeliest file first.
    pub possible: Vec<UseSite>,
    /// The sites that nothing but the name connects with it. They are not proven to mean another.
    pub unlikely: Vec<UseSite>,
    pub left_out: LeftOut,
    /// Where the name stands in text that is no site, with the likeliest file first.
    pub mentions: Vec<Mentions>,
    /// Why there may be uses besides all of these.
    pub caveats: Vec<Caveat>,
}

impl Graph<'_> {
    /// `code_spans` are those that may mean the subject, which count as mentions.
    pub(crate) fn remainder(
        &self,
        subject: &Subject,
        sure: &Users,
        code_spans: &[UseSite],
    ) -> Result<Remainder> {
        // The words of a heading are prose, and only links use it.
        if subject.symbol.kind == Kind::Heading {
            return Ok(Remainder::default());
        }
        if subject.symbol.kind == Kind::Route {
            return Ok(Remainder {
                caveats: vec![Caveat::Requested],
                ..Remainder::default()
            });
        }
        let mut remainder = Remainder {
            mentions: self.mentions(subject, code_spans)?,
            caveats: self.caveats(subject, sure)?,
            ..Remainder::default()
        };
        if let Some(possible) = Possible::find(self, subject, sure)? {
            remainder.left_out = possible.left_out;
            remainder.unlikely = possible.unlikely_in_order(self)?;
            remainder.possible = possible.ranked(self)?;
        }
        Ok(remainder)
    }

    /// Whether something may use a symbol that is not among its sure users.
    pub fn has_possible_users(&self, symbol: &Symbol) -> Result<bool> {
        let subject = Subject::current(self, symbol)?;
        Possible::exists(self, &subject, &self.users(symbol)?)
    }
}
