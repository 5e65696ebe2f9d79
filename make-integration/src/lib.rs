//! Connects previewgen to Make and to OpenJDK's build.
