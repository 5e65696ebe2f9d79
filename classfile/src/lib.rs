//! What a Java class file says: members, references and module descriptors.
