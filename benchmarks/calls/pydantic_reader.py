"""The tools of tools.yaml as strict pydantic models. Answers one JSON line for each that it reads."""

import json
import sys
import time
from datetime import date
from typing import Annotated, Literal
from uuid import UUID

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
)

Sku = Annotated[str, Field(pattern="^[A-Z]{3}-[0-9]{4}$")]
Label = Annotated[str, Field(max_length=20)]


def unique(items: list[str]) -> list[str]:
    if len(set(items)) < len(items):
        raise ValueError("an item is repeated")
    return items


class Closed(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class Search(Closed):
    query: str = Field(min_length=1, max_length=200)
    status: Literal["open", "shipped", "delivered", "cancelled"] | None = None
    placed_after: date | None = None
    limit: int = Field(default=10, ge=1, le=50)


class Contact(Closed):
    name: str = Field(min_length=1, max_length=80)
    # EmailStr runs in Python, and would be most of the time.
    email: str = Field(pattern="^[^@ ]+@[A-Za-z0-9.-]+$")


class Address(Closed):
    street: str = Field(min_length=1, max_length=100)
    city: str = Field(min_length=1, max_length=60)
    postcode: str = Field(max_length=12)
    country: str = Field(pattern="^[A-Z]{2}$")


class Home(Closed):
    kind: Literal["home"]
    address: Address


class Locker(Closed):
    kind: Literal["locker"]
    locker_number: int = Field(ge=100, le=999)


class Parcel(Closed):
    sku: Sku
    quantity: int = Field(default=1, ge=1, le=99)
    weight_kg: float = Field(gt=0, le=31.5)


class Shipment(Closed):
    order_id: str = Field(pattern="^ORD-[0-9]{6}$")
    request_id: UUID
    service: Literal["economy", "standard", "express"]
    ready_at: AwareDatetime
    contact: Contact
    destination: Home | Locker = Field(discriminator="kind")
    parcels: list[Parcel] = Field(min_length=1, max_length=20)
    labels: Annotated[list[Label], AfterValidator(unique)] | None = None
    insured: bool = False


class Shelf(Closed):
    aisle: int = Field(ge=1, le=40)
    level: int = Field(ge=0, le=5)


class Product(Closed):
    sku: Sku
    name: str = Field(min_length=1, max_length=120)
    condition: Literal["new", "opened", "refurbished", "damaged"]
    quantity: int = Field(ge=0, le=100000)
    price: float = Field(ge=0)
    counted_on: date
    shelf: Shelf
    note: str | None = Field(default=None, max_length=200)


class Stock(Closed):
    warehouse: str = Field(pattern="^[a-z]+-[0-9]+$")
    products: list[Product] = Field(min_length=1, max_length=500)


class Article(Closed):
    path: str = Field(pattern=r"^[a-z0-9/-]+\.md$")
    mode: Literal["create", "replace", "append"]
    content: str = Field(min_length=1, max_length=100000)


MODELS: dict[str, type[BaseModel]] = {
    "search_orders": Search,
    "book_shipment": Shipment,
    "update_stock": Stock,
    "write_article": Article,
}


def read(model: type[BaseModel], text: str) -> str:
    try:
        return model.model_validate_json(text).model_dump_json(exclude_none=True)
    except ValidationError:
        return "null"


def nanoseconds(model: type[BaseModel], text: str, calls: int) -> int:
    validate = model.model_validate_json
    start = time.perf_counter_ns()
    for _ in range(calls):
        validate(text)
    return time.perf_counter_ns() - start


def main() -> None:
    for line in sys.stdin.buffer:
        question = json.loads(line)
        model, text = MODELS[question["tool"]], question["text"]
        if "calls" in question:
            answer = str(nanoseconds(model, text, question["calls"]))
        else:
            answer = read(model, text)
        sys.stdout.buffer.write(f"{answer}\n".encode())
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
