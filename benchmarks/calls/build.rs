fn main() {
    toolpact_build::compile("tools.yaml");
    toolpact_build::compile("kinds.yaml");
}
