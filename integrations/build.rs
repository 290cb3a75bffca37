fn main() {
    toolpact_build::compile("tests/awkward.yaml");
}
