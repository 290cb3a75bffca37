"""What every client must find on the root crate's server."""

TOOLS = [
    "search_orders",
    "get_return_policy",
    "change_delivery",
    "start_return",
    "refund_order",
    "cancel_order",
]
SEARCH_FIELDS = ["query", "status", "placed_after", "limit"]
CANCEL = {"order_id": "ORD-000103"}
QUESTION = (
    'Cancel "ORD-000103" and pay all of it back?\n\n'
    'Allow cancel_order to run with these arguments?\n{"order_id":"ORD-000103"}'
)
TOO_MANY = "/limit: expected at most 50, got 500"


def equal(found: object, expected: object) -> None:
    if found != expected:
        raise AssertionError(f"expected {expected!r}, found {found!r}")


def holds(text: str, part: str) -> None:
    if part not in text:
        raise AssertionError(f"expected {part!r} in {text!r}")
