fn main() {
    toolpact_build::compile("tools.yaml");
}
