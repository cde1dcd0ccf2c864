//! Requests, tool lists and replies.
