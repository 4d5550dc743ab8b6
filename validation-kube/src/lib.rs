//! Serving and publishing the rules of `validation-runtime`.
