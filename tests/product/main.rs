//! Every whole-product test is a module of this one binary, which keeps linking short.

mod runners;
