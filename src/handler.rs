//! What the tools do. Arguments arrive already checked against `tools.yaml`.

use std::{
    cmp::Reverse,
    sync::atomic::{AtomicU32, Ordering},
};

use toolpact::{Approval, Invocation, Output, ToolError};

use crate::{
    shop::{Customer, Shop, ShopError, Status},
    tools::{self, Order, change_delivery_args::Destination},
};

/// Refunds above this wait for a supervisor.
const AUTOMATIC_REFUND_CENTS: u32 = 5000;

/// The agent's handler.
#[derive(Debug, Default)]
pub struct Support {
    shop: Shop,
    references: AtomicU32,
}

impl Support {
    fn new_reference(&self, prefix: &str) -> String {
        format!(
            "{prefix}-{:04}",
            self.references.fetch_add(1, Ordering::Relaxed) + 1
        )
    }
}

fn require(order: &Order, needed: Status) -> Result<(), ShopError> {
    if order.status == needed {
        return Ok(());
    }
    Err(ShopError::WrongStatus {
        id: order.id.clone(),
        found: order.status,
        needed,
    })
}

impl tools::Handler for Support {
    type Context = Customer;

    async fn search_orders(
        &self,
        cx: Invocation<'_, Customer>,
        args: tools::SearchOrdersArgs,
    ) -> Result<Vec<Order>, ToolError> {
        let query = args.query.unwrap_or_default().to_lowercase();
        let mut orders = self.shop.orders_of(cx.context());
        orders.retain(|order| {
            order.summary.to_lowercase().contains(&query)
                && args.status.is_none_or(|status| order.status == status)
                && args.placed_after.is_none_or(|day| order.placed_on > day)
        });
        orders.sort_by_key(|order| Reverse(order.placed_on));
        orders.truncate(args.limit);
        Ok(orders)
    }

    fn get_return_policy(
        &self,
        _: Invocation<'_, Customer>,
        _: tools::GetReturnPolicyArgs,
    ) -> Result<Output, ToolError> {
        Ok("Unworn goods can be returned free of charge within 30 days of delivery.".into())
    }

    async fn change_delivery(
        &self,
        cx: Invocation<'_, Customer>,
        args: tools::ChangeDeliveryArgs,
    ) -> Result<Order, ToolError> {
        let order = self.shop.update(cx.context(), &args.order_id, |order| {
            require(order, Status::Open)?;
            order.delivery = match args.destination {
                Destination::Home(home) => {
                    let address = home.address;
                    format!("{}, {} {}", address.street, address.postcode, address.city)
                }
                Destination::Locker(locker) => format!("Locker {}", locker.locker_number),
            };
            Ok(())
        })?;
        Ok(order)
    }

    async fn start_return(
        &self,
        cx: Invocation<'_, Customer>,
        args: tools::StartReturnArgs,
    ) -> Result<Output, ToolError> {
        self.shop.update(cx.context(), &args.order_id, |order| {
            require(order, Status::Delivered)?;
            for (done, returned) in args.items.iter().enumerate() {
                cx.progress(done, args.items.len(), &returned.sku);
                let kept = order
                    .items
                    .iter_mut()
                    .find(|kept| kept.sku == returned.sku && kept.quantity >= returned.quantity);
                let kept = kept.ok_or_else(|| ShopError::NotInOrder(returned.clone()))?;
                kept.quantity -= returned.quantity;
            }
            order.items.retain(|kept| kept.quantity > 0);
            Ok(())
        })?;
        Ok(format!(
            "Return booked. The label's code is {}.",
            self.new_reference("RET")
        )
        .into())
    }

    async fn refund_order_needs_approval(
        &self,
        _: Invocation<'_, Customer>,
        args: &tools::RefundOrderArgs,
    ) -> Result<Approval, ToolError> {
        if args.amount_cents > AUTOMATIC_REFUND_CENTS {
            return Ok(Approval::Required("It is more than 50 euros.".into()));
        }
        Ok(Approval::NotRequired)
    }

    async fn refund_order(
        &self,
        cx: Invocation<'_, Customer>,
        args: tools::RefundOrderArgs,
    ) -> Result<tools::RefundOrderResult, ToolError> {
        let order = self.shop.update(cx.context(), &args.order_id, |order| {
            if args.amount_cents > order.refundable_cents {
                return Err(ShopError::RefundTooLarge(order.refundable_cents));
            }
            order.refundable_cents -= args.amount_cents;
            Ok(())
        })?;
        Ok(tools::RefundOrderResult {
            refund_id: self.new_reference("REF"),
            refundable_cents: order.refundable_cents,
        })
    }

    async fn cancel_order(
        &self,
        cx: Invocation<'_, Customer>,
        args: tools::CancelOrderArgs,
    ) -> Result<Order, ToolError> {
        let order = self.shop.update(cx.context(), &args.order_id, |order| {
            require(order, Status::Open)?;
            order.status = Status::Cancelled;
            order.refundable_cents = 0;
            Ok(())
        })?;
        Ok(order)
    }
}
