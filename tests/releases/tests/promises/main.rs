//! Programs of earlier releases keep working, and what they stored opens.

mod library;
mod nursery;
