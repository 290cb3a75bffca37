//! Each file of `contracts/` with its mock. It must compile without a warning, and have no doctest.
#![deny(warnings, missing_docs)]

macro_rules! contracts {
    ($($module:ident $stem:literal),*) => {$(
        #[doc = $stem]
        pub mod $module {
            toolpact::include_tools!($stem);

            /// Its mock.
            pub mod mock {
                toolpact::include_mock!(crate::$module, $stem);
            }
        }
    )*};
}

contracts!(
    declared "declared",
    deep "deep",
    empty "empty",
    faults "faults",
    names "names",
    non_portable "non-portable",
    prose "prose",
    shadows "shadows",
    shapes "shapes",
    traits "traits"
);

/// A private module that nothing uses gives no warning either.
mod unused {
    toolpact::include_tools!("shapes");

    mod mock {
        toolpact::include_mock!(crate::unused, "shapes");
    }
}
