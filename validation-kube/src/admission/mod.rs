//! What the API server asks of a webhook. The scheme and the webhook both build on it.

pub mod async_check;
pub mod request;
pub mod review;
