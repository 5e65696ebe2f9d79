//! Reads and writes jimage files, and packs preview overlays into images, jmods and JARs.
