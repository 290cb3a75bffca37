//! A lending library's tools.

use toolpact::{Invocation, Output, ToolError, types::NaiveDate};

pub mod tools {
    toolpact::include_tools!("library");
}

pub struct Member(pub &'static str);

pub struct Library;

impl tools::Handler for Library {
    type Context = Member;

    async fn lend_needs_approval(
        &self,
        _: Invocation<'_, Member>,
        args: &tools::LendArgs,
    ) -> Result<toolpact::Approval, ToolError> {
        Ok((args.days > 30).into())
    }

    async fn lend(
        &self,
        _: Invocation<'_, Member>,
        args: tools::LendArgs,
    ) -> Result<tools::Loan, ToolError> {
        if args.format == tools::Format::EBook {
            return Err(ToolError::for_model(format!("No {} is free.", args.format)));
        }
        let due: NaiveDate = args
            .first_day
            .iter_days()
            .nth(args.days.try_into()?)
            .ok_or("out of range")?;
        Ok(tools::Loan {
            isbn: args.isbn,
            due,
        })
    }

    fn update(
        &self,
        cx: Invocation<'_, Member>,
        _: tools::UpdateArgs,
    ) -> Result<Output, ToolError> {
        Ok(format!("Updated {} in {}.", cx.context().0, cx.call_id()).into())
    }
}
