//! What a `conditional` tool's rule says of one call.

/// Whether a call must wait for a person. `true.into()` and `false.into()` make one too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Approval {
    /// It waits. The approver gets this text as [`Pending::reason`](crate::Pending::reason), and the model does not.
    Required(String),
    /// It runs at once.
    NotRequired,
}

impl From<bool> for Approval {
    fn from(is_required: bool) -> Self {
        if is_required {
            Self::Required(String::new())
        } else {
            Self::NotRequired
        }
    }
}
