//! Measures the best passages. Each feature has a name, by which the model finds its weight, and is
//! a number of about unit size. No weight is known here.

pub mod context;
pub mod own;

use super::reading::Reading;

/// One feature's value for each passage.
pub struct Column {
    pub name: &'static str,
    pub values: Vec<f32>,
}

struct Table<'t, 'a> {
    passages: &'t [Reading<'a>],
    columns: Vec<Column>,
}

impl<'t, 'a> Table<'t, 'a> {
    fn new(passages: &'t [Reading<'a>]) -> Self {
        Self {
            passages,
            columns: Vec::new(),
        }
    }

    fn add<V: Into<f32>>(&mut self, name: &'static str, measure: impl Fn(&'t Reading<'a>) -> V) {
        let values = self.passages.iter().map(|passage| measure(passage).into());
        self.add_values(name, values.collect());
    }

    /// Adds a feature as a share of its largest value.
    fn add_relative(&mut self, name: &'static str, measure: impl Fn(&'t Reading<'a>) -> f32) {
        self.add_values(name, shares_of_largest(self.passages.iter().map(measure)));
    }

    fn add_values(&mut self, name: &'static str, values: Vec<f32>) {
        self.columns.push(Column { name, values });
    }
}

fn log_count(count: usize) -> f32 {
    (count as f32).ln_1p()
}

fn shares_of_largest(values: impl IntoIterator<Item = f32>) -> Vec<f32> {
    let values: Vec<_> = values.into_iter().collect();
    let largest = values.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    values.into_iter().map(|value| value / largest).collect()
}
