//! Finds what a value-class marker breaks, and which classes could take one.
