//! What may be written, and what a failed or concurrent write leaves.
