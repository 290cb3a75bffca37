//! The generated types' equals, with serde's derives and no checks.

use chrono::{DateTime, FixedOffset, NaiveDate};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

#[derive(Deserialize, Serialize)]
pub struct Search {
    query: String,
    status: Option<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    placed_after: Option<NaiveDate>,
    #[serde(default = "number::<10>")]
    limit: i64,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Open,
    Shipped,
    Delivered,
    Cancelled,
}

#[derive(Deserialize, Serialize)]
pub struct Shipment {
    order_id: String,
    request_id: Uuid,
    service: Service,
    ready_at: DateTime<FixedOffset>,
    contact: Contact,
    destination: Destination,
    parcels: Vec<Parcel>,
    labels: Option<Vec<String>>,
    #[serde(default)]
    insured: bool,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Service {
    Economy,
    Standard,
    Express,
}

#[derive(Deserialize, Serialize)]
struct Contact {
    name: String,
    email: String,
}

#[derive(Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Destination {
    Home { address: Address },
    Locker { locker_number: i64 },
}

#[derive(Deserialize, Serialize)]
struct Address {
    street: String,
    city: String,
    postcode: String,
    country: String,
}

#[derive(Deserialize, Serialize)]
struct Parcel {
    sku: String,
    #[serde(default = "number::<1>")]
    quantity: i64,
    weight_kg: f64,
}

#[derive(Deserialize, Serialize)]
pub struct Stock {
    warehouse: String,
    products: Vec<Product>,
}

#[derive(Deserialize, Serialize)]
struct Product {
    sku: String,
    name: String,
    condition: Condition,
    quantity: i64,
    price: f64,
    counted_on: NaiveDate,
    shelf: Shelf,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Condition {
    New,
    Opened,
    Refurbished,
    Damaged,
}

#[derive(Deserialize, Serialize)]
struct Shelf {
    aisle: i64,
    level: i64,
}

#[derive(Deserialize, Serialize)]
pub struct Article {
    path: String,
    mode: Mode,
    content: String,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Create,
    Replace,
    Append,
}

fn number<const N: i64>() -> i64 {
    N
}
