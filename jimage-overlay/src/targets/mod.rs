//! The places besides an image that receive an overlay.

pub mod ct_sym;
pub mod exploded;
pub mod jar;
pub mod jmod;
pub mod sources;
