fn main() {
    toolpact_build::compile("tools.yaml");
    toolpact_build::compile("plain.yaml");
    toolpact_build::compile("drifted.yaml");
}
