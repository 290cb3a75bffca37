fn main() {
    toolpact_build::compile("tenant.yaml");
    toolpact_build::compile("library.yaml");
}
