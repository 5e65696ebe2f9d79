//! The options that building commands share.
