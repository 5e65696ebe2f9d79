//! Applications: the companion JAR, `link`, `bundle` and `jboss`, against a real JVM.

mod archives;
mod bundle;
mod companion;
mod flatten;
mod geo;
mod jars;
mod jboss;
mod link;
mod manual;
