//! YAML to a checked model.
