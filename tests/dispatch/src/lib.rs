//! The contracts that the dispatcher's tests run against.

/// A tool for each policy.
pub mod tools {
    toolpact::include_tools!();
}

/// The same contract, one release later.
pub mod revised {
    toolpact::include_tools!("revised");
}

/// Errors, approval messages, secrets, limits on results and outputs.
pub mod bank {
    toolpact::include_tools!("bank");
}

pub mod ledger {
    toolpact::include_tools!("ledger");
}
