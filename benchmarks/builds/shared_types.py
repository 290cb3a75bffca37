"""A contract of a real team's shape: 341 tools with typed results, over 947 shared types."""

from string import Template

import tools

TOOLS, TYPES = 341, 947
ENUMS = 120
# The types below this number hold no record, and the tools give the last ones.
SMALL_RECORDS = TYPES - TOOLS - 200

ENUM = Template("""\
  Type$number:
    description: The state of an item of kind $number.
    enum: [draft, open, waiting, closed]
""")

RECORD = Template("""\
  Type$number:
    description: An item of kind $number, with its owner and its state.
    fields:
      id: {type: string, description: The number of item $number.}
      title: {type: string, maxLength: 200, description: What people call it.}
      count: {type: integer, minimum: 0, optional: true, description: How many there are.}
      state: {type: Type$state}
""")

PARTS = Template("""\
      detail: {type: Type$detail, optional: true}
      parts: {type: array, items: {type: Type$part}, description: What it is made of.}
""")

TOOL = """\
  - name: $name
    description: $description
    args:
      query: {type: string, minLength: 1, maxLength: 200, description: Words from the title.}
      owner: {type: string, pattern: "^U-[0-9]{6}$$", description: Who owns the $thing.}
      state: {type: Type$state, optional: true}
      like: {type: Type$like, optional: true}
    returns: {type: Type$result}
"""

METHOD = """
    async fn $name(&self, _cx: Invocation<'_, ()>, args: tools::${Name}Args) -> Result<tools::Type$result, ToolError> {
        Err(ToolError::for_model(format!("$name: {} {}", args.query, args.owner)))
    }
"""


def named_type(number: int) -> str:
    if number < ENUMS:
        return ENUM.substitute(number=number)
    record = RECORD.substitute(number=number, state=number % ENUMS)
    if number < SMALL_RECORDS:
        return record
    part = ENUMS + number % (SMALL_RECORDS - ENUMS)
    is_result = number >= TYPES - TOOLS
    detail = SMALL_RECORDS + number % 200 if is_result else part + 1
    return record + PARTS.substitute(detail=min(detail, number - 1), part=part)


def for_each_tool(template: str) -> str:
    return "".join(
        tool.fill(
            template,
            state=str(index % ENUMS),
            like=str(ENUMS + index % (SMALL_RECORDS - ENUMS)),
            result=str(TYPES - TOOLS + index),
        )
        for index, tool in enumerate(tools.tools(TOOLS))
    )


def contract() -> str:
    types = "".join(map(named_type, range(TYPES)))
    return f"lints: {{tool-count: allow}}\ntypes:\n{types}tools:\n{for_each_tool(TOOL)}"


def handler() -> str:
    return Template(tools.HANDLER).substitute(methods=for_each_tool(METHOD))
