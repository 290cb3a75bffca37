//! Reading arguments: the keyword rules, repairs, refusals and limits.

mod both_ways;
mod calls;
mod guesses;
mod limits;
mod oracle;
mod patterns;
mod refusals;
mod repairs;
mod suite;
mod support;
mod syntax;
