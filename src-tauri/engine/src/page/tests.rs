//! Pages for tests.
