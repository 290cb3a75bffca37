//! What each provider is sent for a tool, and that what it allows is read.

mod accepted;
mod envelopes;
mod field_faults;
mod limits;
mod random_calls;
mod review;
mod root_unions;
mod sizes;
mod support;
mod typed_calls;

// The run time's own generators, which cover every enforced keyword.
