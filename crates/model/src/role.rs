//! The roles of files. The `languages` crate assigns them.

crate::labelled! {
    /// What a file is for. Ordered by how likely it is to be the one that a question means.
    Role {
        Source = "source",
        /// Examples, benchmarks, vendored or generated code, and build output.
        Peripheral = "peripheral",
        Test = "test",
        /// Helpers and data of tests, which no runner takes as a test.
        Fixture = "fixture",
    }
}
