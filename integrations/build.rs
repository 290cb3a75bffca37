fn main() {
    toolpact_build::compile("account.yaml");
    toolpact_build::compile("tests/awkward.yaml");
}
