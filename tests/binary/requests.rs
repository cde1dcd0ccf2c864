//! Requests, tool lists, batch files and replies, through the command line.
