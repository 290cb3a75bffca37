//! The calls that are timed, written as models write them: a space after `:` and `,`.

pub struct Sample {
    pub label: &'static str,
    pub tool: &'static str,
    pub arguments: String,
    /// The same call with one constraint broken, which only a validator notices.
    pub broken: String,
}

impl Sample {
    fn new(label: &'static str, tool: &'static str, arguments: String, edit: [&str; 2]) -> Self {
        Self {
            label,
            tool,
            broken: arguments.replacen(edit[0], edit[1], 1),
            arguments,
        }
    }
}

pub fn search() -> Sample {
    let arguments = r#"{"query": "red shoes", "status": "open", "limit": 5}"#;
    Sample::new("search", "search_orders", arguments.into(), ["5", "51"])
}

pub fn shipment() -> Sample {
    let members = [
        r#""order_id": "ORD-004211""#,
        r#""request_id": "0b6f1c52-7d3e-4a89-b1f4-93c2e8a7d650""#,
        r#""service": "express""#,
        r#""ready_at": "2026-03-02T09:30:00+01:00""#,
        r#""contact": {"name": "Front desk", "email": "front.desk@example.com"}"#,
        r#""destination": {"kind": "home", "address": {"street": "Bergstraße 12", "city": "München", "postcode": "81539", "country": "DE"}}"#,
        r#""parcels": [{"sku": "SHO-1042", "quantity": 2, "weight_kg": 1.8}, {"sku": "BAG-0077", "weight_kg": 0.45}]"#,
        r#""labels": ["fragile", "gift"]"#,
    ];
    let arguments = format!("{{{}}}", members.join(", "));
    Sample::new("shipment", "book_shipment", arguments, ["gift", "fragile"])
}

pub fn stock() -> Sample {
    let product = |n: usize| {
        let name = ["Trail shoe", "Rain jacket, blue", "Water bottle 750 ml"][n % 3];
        let condition = ["new", "opened", "refurbished", "damaged"][n % 4];
        let note = [r#", "note": "The box is dented.""#, "", "", "", ""][n % 5];
        format!(
            r#"{{"sku": "ART-{:04}", "name": "{name}", "condition": "{condition}", "quantity": {}, "price": {}.95, "counted_on": "2026-02-{:02}", "shelf": {{"aisle": {}, "level": {}}}{note}}}"#,
            n * 131,
            n * 37 % 500,
            n * 7 % 120,
            n % 28 + 1,
            n % 40 + 1,
            n % 6,
        )
    };
    let products: Vec<_> = (0..57).map(product).collect();
    let arguments = format!(
        r#"{{"warehouse": "north-2", "products": [{}]}}"#,
        products.join(", ")
    );
    Sample::new("stock", "update_stock", arguments, ["ART-0131", "ART-131"])
}

pub fn article() -> Sample {
    let section = r#"## Sending goods back\n\nOpen the order, choose \"Return\" and print the label. We pay the postage, and the money is back within five days of the parcel’s arrival.\n\n"#;
    let arguments = format!(
        r#"{{"path": "help/returns.md", "mode": "replace", "content": "{}"}}"#,
        section.repeat(59)
    );
    Sample::new("article", "write_article", arguments, [".md", ".txt"])
}
