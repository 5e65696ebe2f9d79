//! Ships an application with its preview overlay: runtime image, single file or JBoss module.
