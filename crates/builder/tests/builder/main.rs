//! What the builder makes, checked against brute force and by walking on it.

mod trees;
