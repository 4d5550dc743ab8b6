//! The derive macro of `validation-runtime`.
