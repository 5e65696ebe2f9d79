//! Builds preview overlays incrementally with a JDK's compiler, and derives a JDK from them.
