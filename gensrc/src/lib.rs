//! Finds value-class markers in Java sources and rewrites them.
