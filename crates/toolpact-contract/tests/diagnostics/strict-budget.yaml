strict: true
x-note: &note {type: string, nullable: true, description: A note.}
x-tool: &tool {description: Takes notes., args: {a: *note, b: *note}}
tools:
  - {<<: *tool, name: tool_1}
  - {<<: *tool, name: tool_2}
  - {<<: *tool, name: tool_3}
  - {<<: *tool, name: tool_4}
  - {<<: *tool, name: tool_5}
  - {<<: *tool, name: tool_6}
  - {<<: *tool, name: tool_7}
  - {<<: *tool, name: tool_8}
  - {<<: *tool, name: tool_9}
  - {<<: *tool, name: tool_10}
  - {<<: *tool, name: tool_11}
  - {<<: *tool, name: tool_12}
  - {<<: *tool, name: tool_13}
  - {<<: *tool, name: tool_14}
  - {<<: *tool, name: tool_15}
  - {<<: *tool, name: tool_16}
  - {<<: *tool, name: tool_17}
  - {<<: *tool, name: tool_18}
  - {<<: *tool, name: tool_19}
  - {<<: *tool, name: tool_20}
  - {<<: *tool, name: tool_21}
lints: {similar-descriptions: allow}
