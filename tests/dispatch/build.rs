fn main() {
    toolpact_build::compile("tools.yaml");
    toolpact_build::compile("revised.yaml");
    toolpact_build::compile("bank.yaml");
    toolpact_build::compile("ledger.yaml");
}
