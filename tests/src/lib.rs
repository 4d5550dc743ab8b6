//! Types and helpers that the test suites share.
