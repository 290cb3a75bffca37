// The command's program has the same name as the `toolpact` crate, and so rustdoc can give it no page.
// This library has no items, and is that page.
#![doc = include_str!("../README.md")]
// A test runs the page's example, and takes the file's name from its block's `title`.
#![allow(rustdoc::invalid_codeblock_attributes)]
