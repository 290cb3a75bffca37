//! The tools of `account.yaml`, which has a variable and defers its tools.

use order_support::Customer;
use toolpact::{Invocation, Output, ToolError};

toolpact::include_tools!("account");

/// Confirms each request, and stores nothing.
pub struct Account;

impl Handler for Account {
    type Context = Customer;

    async fn set_default_address(
        &self,
        _: Invocation<'_, Customer>,
        args: SetDefaultAddressArgs,
    ) -> Result<Output, ToolError> {
        Ok(format!("New orders go to {}.", args.address).into())
    }

    async fn stop_newsletter(
        &self,
        _: Invocation<'_, Customer>,
        _: StopNewsletterArgs,
    ) -> Result<Output, ToolError> {
        Ok("No more emails will be sent.".into())
    }
}
