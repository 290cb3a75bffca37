//! The shop's data. A real product has a database here.

use std::{
    fmt,
    sync::{Mutex, PoisonError},
};

use serde::{Deserialize, Serialize};
use toolpact::types::NaiveDate;

use crate::tools::{Item, Order, OrderId};

/// Where an order is. `tools.yaml` names this type, so no other is generated for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Open,
    Shipped,
    Delivered,
    Cancelled,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Why the shop refuses a request. These words are for logs, and the model's are in `tools.yaml`.
#[derive(Debug, thiserror::Error)]
pub enum ShopError {
    #[error("no order {0}")]
    NoSuchOrder(OrderId),
    #[error("{id} is {found}, not {needed}")]
    WrongStatus {
        id: OrderId,
        found: Status,
        needed: Status,
    },
    #[error("not in the order: {0:?}")]
    NotInOrder(Item),
    #[error("refund above {0} cents")]
    RefundTooLarge(u32),
}

/// Who is signed in. The application knows this, and the model cannot choose it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Customer {
    /// The account's number. The sample shop has orders for 1 and 2.
    pub id: u32,
}

#[derive(Debug)]
pub(crate) struct Shop {
    orders: Mutex<Vec<(Customer, Order)>>,
}

impl Shop {
    pub(crate) fn orders_of(&self, customer: &Customer) -> Vec<Order> {
        let orders = self.orders.lock().unwrap_or_else(PoisonError::into_inner);
        let own = orders.iter().filter(|(owner, _)| owner == customer);
        own.map(|(_, order)| order.clone()).collect()
    }

    /// Changes one of the customer's orders, wholly or not at all.
    pub(crate) fn update(
        &self,
        customer: &Customer,
        id: &OrderId,
        change: impl FnOnce(&mut Order) -> Result<(), ShopError>,
    ) -> Result<Order, ShopError> {
        let mut orders = self.orders.lock().unwrap_or_else(PoisonError::into_inner);
        let found = orders
            .iter_mut()
            .find(|(owner, order)| owner == customer && order.id == *id);
        let (_, order) = found.ok_or_else(|| ShopError::NoSuchOrder(id.clone()))?;
        let mut changed = order.clone();
        change(&mut changed)?;
        order.clone_from(&changed);
        Ok(changed)
    }
}

impl Default for Shop {
    fn default() -> Self {
        let samples = [
            (
                1,
                101,
                Status::Delivered,
                (2026, 9, 2),
                "Trail running shoes",
                "SHOE-42",
                1,
                12900,
            ),
            (
                1,
                102,
                Status::Shipped,
                (2026, 10, 14),
                "Wool socks",
                "SOCK-M",
                3,
                2700,
            ),
            (
                1,
                103,
                Status::Open,
                (2026, 10, 20),
                "Rain jacket",
                "JACKET-L",
                1,
                8900,
            ),
            (
                2,
                201,
                Status::Open,
                (2026, 10, 21),
                "Road running shoes",
                "SHOE-39",
                1,
                9900,
            ),
        ];
        let orders = samples.map(
            |(customer, number, status, (year, month, day), summary, sku, quantity, cents)| {
                let order = Order {
                    id: format!("ORD-{number:06}").parse().expect("an order number"),
                    status,
                    placed_on: NaiveDate::from_ymd_opt(year, month, day).expect("a real date"),
                    summary: summary.into(),
                    items: vec![Item {
                        sku: sku.into(),
                        quantity,
                    }],
                    refundable_cents: cents,
                    delivery: "The account's address".into(),
                };
                (Customer { id: customer }, order)
            },
        );
        Self {
            orders: Mutex::new(orders.into()),
        }
    }
}
