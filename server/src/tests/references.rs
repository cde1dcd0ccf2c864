//! References, dialects and patterns in the codec.
