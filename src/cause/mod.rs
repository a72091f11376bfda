//! Why each instance is replaced: links, certainty and roots.
