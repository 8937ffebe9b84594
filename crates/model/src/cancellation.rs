//! Lets a call that nobody waits for any more stop at its next read of a database or a file.

use std::{
    cell::RefCell,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use crate::{Error, Result};

thread_local! {
    /// That of the call which this thread is working on. Passing it by hand would touch every query.
    static CURRENT: RefCell<Option<Cancellation>> = const { RefCell::new(None) };
}

/// Its clones are one and the same.
#[derive(Clone, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// For handing to other threads.
    pub fn current() -> Self {
        CURRENT.with_borrow(Clone::clone).unwrap_or_default()
    }

    pub fn check_current() -> Result<()> {
        CURRENT.with_borrow(|current| current.as_ref().map_or(Ok(()), Self::check))
    }

    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn check(&self) -> Result<()> {
        if self.0.load(Ordering::Relaxed) {
            return Err(Error::Cancelled);
        }
        Ok(())
    }

    /// Makes this the current one while `work` runs. A panic in that becomes an error.
    pub fn governing<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.check()?;
        let outer = CURRENT.replace(Some(self.clone()));
        let outcome = Error::catch(work);
        CURRENT.set(outer);
        outcome
    }
}

#[test]
fn it_governs_only_its_own_work() {
    let cancellation = Cancellation::default();
    let outcome = cancellation.governing(|| {
        Cancellation::check_current()?;
        cancellation.cancel();
        Cancellation::check_current()
    });
    assert!(matches!(outcome, Err(Error::Cancelled)));
    assert!(Cancellation::check_current().is_ok());
}
